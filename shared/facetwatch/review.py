"""The questions of `review`: the terms whose yes or no would change most tags, with posts to judge them by."""

from dataclasses import dataclass

from facetwatch.analysis import Analysis
from facetwatch.config import Product
from facetwatch.errors import FacetwatchError
from facetwatch.text import mentions, term_key, tokenize

EXAMPLES = 2


@dataclass(frozen=True)
class Question:
    term: str
    posts: int  # In the sample.
    is_keyword: bool
    examples: list[str]


def questions(analysis: Analysis, product: Product, count: int) -> list[Question]:
    """Most useful first. What `product` already settles is left out, even if the model has not yet heard of it."""
    model = analysis.store.findings(product.name).model()
    if model is None:
        raise FacetwatchError(
            f"Nothing has been learned about {product.name} yet. Publish some posts and start `facetwatch run`, or "
            "review the results of `analyze` with --from DIR."
        )
    merged = [term for name, others in product.merge.items() for term in (name, *others)]
    settled = set(map(term_key, [*product.names, *product.seeds, *product.pin, *product.block, *merged]))
    keywords = {term_key(variant) for keyword in model.keywords for variant in keyword.variants}
    texts = analysis.store.window(product.name).newest(analysis.settings.learning.sample_posts)["text"]
    tokens = tokenize(texts)

    def question(term: str) -> Question:
        holding = texts.filter(mentions(tokens, [term]))  # In order of hash, so the examples are typical ones.
        examples = holding.unique(maintain_order=True).head(EXAMPLES).to_list()
        return Question(term, len(holding), term_key(term) in keywords, examples)

    return [question(term) for term in [term for term in model.doubts if term_key(term) not in settled][:count]]
