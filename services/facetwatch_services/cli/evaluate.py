"""`facetwatch evaluate`: the tagger's scores on a labelled file."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from facetwatch_services.cli.flags import with_flag_groups
from facetwatch_services.cli.input_options import InputFlags
from facetwatch_services.cli.options import AsJson, Config
from facetwatch_services.cli.product_options import ProductFlags
from facetwatch_services.cli.terminal import printable, progress

if TYPE_CHECKING:
    from facetwatch.evaluation import Evaluation

SHOWN_CHARS = 160


@with_flag_groups
def evaluate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Posts, with a column that says yes or no.")],
    config: Config = None,
    label_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that says if a post is about a feature.")
    ] = None,
    yes: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help="A label that means yes; others mean no. Repeatable.")
    ] = None,
    misses: Annotated[int, typer.Option(min=0, metavar="N", help="How many errors of each kind to show.")] = 5,
    compare: Annotated[bool, typer.Option("--compare", help="Also run the paper's methods. It needs a seed.")] = False,
    experts: Annotated[
        list[str] | None, typer.Option("--expert", metavar="TERM", help="For Expert(j) in --compare. Repeatable.")
    ] = None,
    as_json: AsJson = False,
    *,
    product_flags: ProductFlags,
    input_flags: InputFlags,
) -> None:
    """Score the tagger on posts that you have labelled. It learns from the posts and never sees the labels."""
    settings = product_flags.settings(config)
    settings = settings.model_copy(update={"input": input_flags.over(settings.input)})

    from facetwatch import evaluation

    with progress() as on_progress:
        result = evaluation.evaluate(
            file,
            settings,
            label_column=label_column,
            yes=yes or (),
            misses=misses,
            paper=compare or bool(experts),
            experts=experts or (),
            on_progress=on_progress,
        )
    if as_json:
        print(msgspec.json.encode(result).decode())
    else:
        print(*map(printable, [*_scores(result), *_misses(result)]), sep="\n")


def _scores(result: "Evaluation") -> Iterator[str]:
    share = (result.scores.true_yes + result.scores.false_no) / result.labelled_posts
    yield (
        f'Learned from {result.posts:,} posts, and scored the {result.labelled_posts:,} with a "{result.label_column}" '
        f"label. {share:.0%} of those are yes."
    )
    yield ""
    yield f"{'':<12}{'Keywords':>9}{'Precision':>11}{'Recall':>8}{'MCC':>7}{'F1':>6}"
    for row in result.comparison:
        spread = f" ± {row.f1_deviation:.2f} over {row.runs} runs" if row.runs > 1 else ""
        figures = f"{row.keywords:>9.1f}{row.precision:>11.2f}{row.recall:>8.2f}{row.mcc:>7.2f}{row.f1:>6.2f}"
        yield f"{row.method:<12}{figures}{spread}"
    yield ""
    low, high = result.f1_interval
    yield f"With this many labels, Facetwatch's F1 could be from {low:.2f} to {high:.2f} (95% interval)."
    methods = {row.method for row in result.comparison}
    for method, lack in {
        "Expert(1)": "Expert(j) needs --expert terms.",
        "S": "S and PS need --spec or --about.",
    }.items():
        if "P" in methods and method not in methods:
            yield lack


def _misses(result: "Evaluation") -> Iterator[str]:
    for title, count, worst in [
        ("Tagged, but labelled no", result.scores.false_yes, result.wrongly_tagged),
        ("Not tagged, but labelled yes", result.scores.false_no, result.missed),
    ]:
        yield from ["", f"{title}: {count:,}." + (" The worst, by score:" if worst else "")]
        for miss in worst:
            reason = f" [{', '.join(miss.features)}]" if miss.features else ""
            yield f"  {miss.score:.2f}{reason} “{shorten(miss.text, SHOWN_CHARS, placeholder='…')}”"
