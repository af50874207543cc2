"""The command line: one file to a command. Each imports what it needs when it runs, so that --help is quick."""

import os
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from facetwatch.errors import FacetwatchError
from facetwatch_services.cli import (
    analyze,
    collect,
    counts,
    demo,
    doctor,
    evaluate,
    facets,
    init,
    keyterms,
    publish,
    review,
    run,
    terminal,
)
from facetwatch_services.runtime import tune_process

app = typer.Typer(
    help="Learn a product's features from posts about it, and raise one explained alert when talk about one breaks.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
PANELS: dict[str, list[Callable[..., None]]] = {
    "Files": [demo.demo, analyze.analyze, keyterms.keyterms],
    "The service": [init.init, doctor.doctor, run.run, publish.publish, collect.collect],
    "Questions": [counts.counts, facets.facets],
    "Better tags": [review.review, evaluate.evaluate],
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print("facetwatch", version("facetwatch"))
        raise typer.Exit


@app.callback()
def _own_flags(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None: ...


def main() -> None:
    tune_process()
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    terminal.start_logging()
    try:
        for word in sys.argv[1:]:
            if any("\ud800" <= letter <= "\udfff" for letter in word) and not os.path.lexists(word):
                raise FacetwatchError(f"The argument {word!a} is not text. Set the terminal to UTF-8.")
        app(prog_name="facetwatch")
    except FacetwatchError as error:
        sys.exit(f"Error: {terminal.printable(str(error), lines=True)}")
