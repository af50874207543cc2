"""`facetwatch counts`: how many posts held a term, or a pair of words."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
import typer

from facetwatch.errors import FacetwatchError
from facetwatch.minutes import parse_time
from facetwatch_services.cli.options import AsJson, Config, Finished, ProductName, analysis_from
from facetwatch_services.cli.terminal import printable


def _parse_time(text: str) -> datetime:
    try:
        return parse_time(text)
    except FacetwatchError as error:
        raise typer.BadParameter(str(error)) from None


def _time(meaning: str) -> Any:
    return typer.Option(parser=_parse_time, metavar="TIME", help=meaning)


def counts(
    term: Annotated[str, typer.Argument(help="A word, or two in a row in quotes. Any inflection will do.")],
    other: Annotated[str | None, typer.Argument(help="Another word: count the posts that hold both.")] = None,
    since: Annotated[datetime | None, _time("ISO 8601; UTC if it has no zone.")] = None,
    until: Annotated[datetime | None, _time("The end of the range, which is not included.")] = None,
    product: ProductName = None,
    config: Config = None,
    finished: Finished = None,
    as_json: AsJson = False,
) -> None:
    """Count the posts that held a term, or a pair of words. Copies and floods count once."""
    count = analysis_from(config, finished).count(term, other, start=since, end=until, product=product)
    if as_json:
        print(msgspec.json.encode(count).decode())
        return
    what = " with ".join(f"“{printable(word)}”" for word in (term, other) if word)
    span = "".join(f" {edge} {at:%Y-%m-%d %H:%M} UTC" for edge, at in [("from", count.start), ("to", count.end)] if at)
    print(f"{what}: {count.posts:,} of {count.counted_posts:,} counted posts{span}.")
    if count.error_bound:
        print(f"Rare entries were pruned, so the true count may be up to {count.error_bound:,} higher.")
