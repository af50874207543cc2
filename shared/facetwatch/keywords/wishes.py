"""The user's seeds, pins, blocks, merges, renames and categories. They win over anything learned."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from facetwatch.config import Product
from facetwatch.records import Keyword, Origin
from facetwatch.text import term_key

# A pin is certain. A seed is not quite, so that the words around it can show that it is in another sense.
PINNED, GIVEN = 1.0, 0.9


def given_terms(product: Product) -> list[str]:
    return [keyword.term for keyword in _given(product)]


def masked_terms(product: Product) -> list[str]:
    """The blocked terms, and the product's names unless the user says that one is a feature."""
    given = _keys(given_terms(product))
    return [*product.block, *(name for name in product.names if term_key(name) not in given)]


def apply_wishes(learned: Sequence[Keyword], product: Product) -> list[Keyword]:
    masked = _keys(masked_terms(product))
    groups = [_keys([name, *others]) for name, others in product.merge.items()]
    new_names = {term_key(old): new for old, new in product.rename.items()}
    kept: list[Keyword] = []
    for keyword in (*_given(product), *learned):
        if term_key(keyword.term) in masked:
            continue
        keyword = replace(keyword, variants=[v for v in keyword.variants if term_key(v) not in masked])
        keys = _keys(keyword.variants)
        keys = keys.union(*(group for group in groups if group & keys))
        _absorb(kept, keyword, [place for place, other in enumerate(kept) if keys & _keys(other.variants)])
    named: list[Keyword] = []
    for keyword in kept:
        name = next((new_names[key] for key in map(term_key, keyword.variants) if key in new_names), keyword.term)
        same = [place for place, other in enumerate(named) if other.term.casefold() == name.casefold()]
        if term_key(name) not in _keys(product.block):
            _absorb(named, replace(keyword, term=name), same)
    categories = [(category, _keys(terms)) for category, terms in product.categories.items()]
    return [
        replace(k, category=next((name for name, keys in categories if keys & _keys([k.term, *k.variants])), None))
        for k in named
    ]


def _given(product: Product) -> list[Keyword]:
    """To merge terms is to say that they name a feature, though not in every sense."""
    merged = [*product.merge, *(term for others in product.merge.values() for term in others)]
    origins: list[tuple[Sequence[str], Origin, float]] = [
        (merged, "pin", GIVEN),
        (product.pin, "pin", PINNED),
        (product.seeds, "seed", GIVEN),
    ]
    unusable = _keys(["", *product.block])
    return [
        Keyword(term=term, variants=[term], probability=probability, posts=0, origin=origin)
        for terms, origin, probability in origins
        for term in terms
        if term_key(term) not in unusable
    ]


def _absorb(keywords: list[Keyword], new: Keyword, same: list[int]) -> None:
    """Add a keyword, or join it and the keywords at these places into the first of them."""
    group = [*(keywords[place] for place in same), new]
    for place in reversed(same):
        del keywords[place]
    variants = list(dict.fromkeys(variant for keyword in group for variant in keyword.variants))
    joined = replace(group[0], variants=variants, probability=max(keyword.probability for keyword in group))
    keywords.insert(same[0] if same else len(keywords), joined)


def _keys(terms: Iterable[str]) -> set[tuple[int, int]]:
    return set(map(term_key, terms))
