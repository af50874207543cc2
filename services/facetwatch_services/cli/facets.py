"""`facetwatch facets`: the faceted model of any term."""

from typing import Annotated

import msgspec
import typer

from facetwatch_services.cli.options import AsJson, Config, Finished, ProductName, analysis_from
from facetwatch_services.cli.terminal import printable


def facets(
    term: Annotated[str, typer.Argument(help="A feature, or any word or phrase.")],
    product: ProductName = None,
    config: Config = None,
    finished: Finished = None,
    as_json: AsJson = False,
) -> None:
    """Show what people say along with a term, in their own sentences."""
    model = analysis_from(config, finished).facets(term, product)
    if as_json:
        print(msgspec.json.encode(model).decode())
        return
    lines = [f"“{term}” is in {model.posts:,} of the sampled posts."]
    for indicator in model.indicators:
        lines += ["", f"{indicator.term} (weight {indicator.weight:.2f}, {indicator.posts:,} posts)"]
        lines += [f"  “{quote.text}”" for quote in indicator.sentences]
    if model.similar:
        lines += ["", f"Similar terms: {', '.join(similar.term for similar in model.similar)}"]
    if model.categories:
        lines += [f"Categories: {', '.join(model.categories)}"]
    print(*map(printable, lines), sep="\n")
