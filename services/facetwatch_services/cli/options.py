"""Options that several commands share, and what they lead to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facetwatch.config import Settings, load_settings

if TYPE_CHECKING:
    from facetwatch.analysis import Analysis

DEFAULT_CONFIG = Path("facetwatch.toml")

Config = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", envvar="FACETWATCH_CONFIG", help=f"The config. The default is ./{DEFAULT_CONFIG}."
    ),
]
Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="CSV, TSV, Excel, JSON, JSON Lines, Parquet or text, gzipped or not. - is standard input.",
    ),
]
Finished = Annotated[
    Path | None, typer.Option("--from", metavar="DIR", help="Use the --out folder of `analyze`, not the live service.")
]
ProductName = Annotated[
    str | None, typer.Option("--product", metavar="NAME", help="Which product, if there are several.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def config_path(config: Path | None) -> Path | None:
    """None if there is no file, and the environment is all there is."""
    return config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)


def settings_from(config: Path | None) -> Settings:
    return load_settings(config_path(config))


def analysis_from(config: Path | None, finished: Path | None) -> "Analysis":
    from facetwatch.analysis import Analysis

    return Analysis.open(finished) if finished else Analysis.live(settings_from(config))
