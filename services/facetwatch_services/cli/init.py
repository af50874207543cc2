"""`facetwatch init`: a first config."""

import logging
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from facetwatch.config import Product, load_settings
from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.flags import with_flag_groups
from facetwatch_services.cli.input_options import InputFlags
from facetwatch_services.cli.options import DEFAULT_CONFIG, Config
from facetwatch_services.cli.product_options import ProductFlags
from facetwatch_services.cli.terminal import printable, progress

SAMPLE_POSTS = 5000

log = logging.getLogger(__name__)


@with_flag_groups
def init(
    sample: Annotated[
        Path | None, typer.Argument(metavar="[SAMPLE_FILE]", help="Posts about the product, to suggest seeds from.")
    ] = None,
    config: Config = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the config if there is one.")] = False,
    *,
    product_flags: ProductFlags,
    input_flags: InputFlags,
) -> None:
    """Write a short config for a product."""
    from facetwatch.config.editing import create_config, first_config
    from facetwatch.config.inputs import InputSettings
    from facetwatch.documents import read_documents

    path = config or DEFAULT_CONFIG
    if path.exists() and not force:
        raise FacetwatchError(f"{path} is there already. Edit it, name another with --config, or give --force.")
    if product_flags.name is None and sys.stdin.isatty():
        product_flags = replace(product_flags, name=typer.prompt("What is the product called?", prompt_suffix=" "))
    product = product_flags.product()
    read_documents(product)
    reading = input_flags.over(InputSettings()).model_dump(exclude_defaults=True)
    suggested = _suggest_seeds(sample, product, input_flags) if sample else []
    product = product.model_copy(update={"seeds": (*product.seeds, *suggested)})
    create_config(path, first_config(product, reading, path.parent), overwrite=force)

    print(f"Wrote {path}.")
    if suggested:
        print(f"Seeds from the sample: {printable(', '.join(suggested))}. Delete any that is not a feature.")
    flag = f" --config {shlex.quote(str(config))}" if config else ""
    print(f"\nFor a file:        facetwatch analyze {shlex.quote(str(sample or 'FILE'))}{flag}")
    print(f"For a live feed:   facetwatch doctor{flag}, then facetwatch run{flag}")


def _suggest_seeds(sample: Path, product: Product, input_flags: InputFlags) -> list[str]:
    from facetwatch.posts.files import read_file
    from facetwatch.posts.intake import Intake
    from facetwatch.trial import run_trial

    settings = load_settings().with_products(product)
    with progress() as on_progress:
        posts = Intake().gather(read_file(sample, input_flags.over(settings.input)), SAMPLE_POSTS)
        seeds = run_trial(posts.head(SAMPLE_POSTS), settings, on_progress).seeds
    if not seeds:
        log.warning("No term in %s is surely a feature, so no seed is suggested. Seeds are optional.", sample)
    return seeds
