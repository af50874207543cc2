"""`facetwatch analyze`: the whole pipeline on files, with no server."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from facetwatch_services.cli.flags import with_flag_groups
from facetwatch_services.cli.input_options import InputFlags
from facetwatch_services.cli.options import Config, Files
from facetwatch_services.cli.product_options import ProductFlags
from facetwatch_services.cli.terminal import progress


@with_flag_groups
def analyze(
    files: Files,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")] = Path("out"),
    config: Config = None,
    facets: Annotated[list[str] | None, typer.Option(metavar="TERM", help="Also model this term. Repeatable.")] = None,
    method: Annotated[Literal["bayes", "paper"] | None, typer.Option(help="`paper` is for comparison.")] = None,
    *,
    product_flags: ProductFlags,
    input_flags: InputFlags,
) -> None:
    """Learn the keywords of the posts in some files, tag them, find their incidents, and write a report."""
    settings = product_flags.settings(config)
    learning = settings.learning.model_copy(update={"method": method} if method else {})
    settings = settings.model_copy(update={"learning": learning, "input": input_flags.over(settings.input)})

    from facetwatch import pipeline
    from facetwatch_services.cli.summary import print_summary

    with progress() as on_progress:
        analysis = pipeline.analyze(files, settings, out, facets=facets or (), on_progress=on_progress)
    print_summary(analysis, out)
