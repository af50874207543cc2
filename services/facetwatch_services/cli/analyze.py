"""`facetwatch analyze`: the whole pipeline on files, with no server."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from facetwatch.config import Settings, load_settings
from facetwatch.config.settings import validate_settings
from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.input_options import InputFlags, with_input_options
from facetwatch_services.cli.options import Files, settings_from
from facetwatch_services.cli.terminal import progress


def _about(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, rich_help_panel="The product (all but its name repeat)")


@with_input_options
def analyze(
    files: Files,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")] = Path("out"),
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", envvar="FACETWATCH_CONFIG", help="Take the products and settings from a config."),
    ] = None,
    product: Annotated[str | None, _about("--product", "NAME", "Every post is taken to be about it.")] = None,
    aliases: Annotated[list[str] | None, _about("--alias", "NAME", "Another name that people call it.")] = None,
    seeds: Annotated[list[str] | None, _about("--seed", "TERM", "A feature that you know it has.")] = None,
    specs: Annotated[list[Path] | None, _about("--spec", "FILE", "A technical document about it.")] = None,
    about: Annotated[list[Path] | None, _about("--about", "FILE", "A general document about it.")] = None,
    pin: Annotated[list[str] | None, _about("--pin", "TERM", "Always a keyword.")] = None,
    block: Annotated[list[str] | None, _about("--block", "TERM", "Never a keyword.")] = None,
    watch: Annotated[list[str] | None, _about("--watch", "TERM", "An incident from very few authors.")] = None,
    facets: Annotated[list[str] | None, typer.Option(metavar="TERM", help="Also model this term. Repeatable.")] = None,
    method: Annotated[Literal["bayes", "paper"] | None, typer.Option(help="`paper` is for comparison.")] = None,
    *,
    input_flags: InputFlags,
) -> None:
    """Learn the keywords of the posts in some files, tag them, find their incidents, and write a report."""
    lists = {"aliases": aliases, "seeds": seeds, "specs": specs, "about": about, "pin": pin, "block": block}
    settings = _settings(config, product, {key: value for key, value in (lists | {"watch": watch}).items() if value})
    learning = settings.learning.model_copy(update={"method": method} if method else {})
    settings = settings.model_copy(update={"learning": learning, "input": input_flags.over(settings.input)})

    from facetwatch import pipeline
    from facetwatch_services.cli.summary import print_summary

    with progress() as on_progress:
        analysis = pipeline.analyze(files, settings, out, facets=facets or (), on_progress=on_progress)
    print_summary(analysis, out)


def _settings(config: Path | None, product: str | None, details: dict[str, Any]) -> Settings:
    """A product given by flags takes the place of the config's."""
    if product is not None:
        described = validate_settings({"products": [{"name": product, **details}]}, "the flags or the environment")
        return load_settings(config).model_copy(update={"products": described.products})
    settings = settings_from(config)
    if details or not settings.products:
        raise FacetwatchError("Name the product with --product NAME, or describe it wholly in a --config file.")
    return settings
