"""`facetwatch keyterms`: the key terms of each document in a file."""

import logging
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from facetwatch.config.inputs import InputSettings
from facetwatch_services.cli.flags import with_flag_groups
from facetwatch_services.cli.input_options import InputFlags

log = logging.getLogger(__name__)


@with_flag_groups
def keyterms(
    file: Annotated[Path, typer.Argument(help="Documents, in any format that `analyze` reads. - is standard input.")],
    top: Annotated[int, typer.Option(min=1, max=1_000, metavar="K", help="How many terms for each document.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help='Print {"id", "terms"} on a line for each.')] = False,
    *,
    input_flags: InputFlags,
) -> None:
    """Print the key terms of each document in a file, best first."""
    from facetwatch.facets import key_terms
    from facetwatch.posts.files import read_long_texts
    from facetwatch.posts.intake import Intake

    intake = Intake()
    for batch in read_long_texts(file, input_flags.over(InputSettings())):
        intake.count(batch)
        for rejection in batch.rejected:
            log.warning("Skipped %s: %s", rejection.where, rejection.reason)
        documents = batch.posts.filter(deleted=False)
        for name, terms in zip(documents["id"], key_terms(documents["text"], top), strict=True):
            typer.echo(msgspec.json.encode({"id": name, "terms": terms}) if as_json else _readable(name, terms))
    intake.check()


def _readable(name: str, terms: list[str]) -> str:
    return f"{name if name.isprintable() else repr(name)}: {', '.join(terms) or '(no key terms)'}"
