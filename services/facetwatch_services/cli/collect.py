"""`facetwatch collect`: a live feed into Kafka."""

from pathlib import Path
from typing import Annotated

import typer

from facetwatch.config import load_settings
from facetwatch_services.collector.feed import FeedName


def collect(
    feed: Annotated[FeedName, typer.Argument(help="Bluesky needs no key.")],
    config: Annotated[Path, typer.Option(metavar="FILE", help="The config.")] = Path("facetwatch.toml"),
) -> None:
    """Send a live feed's posts about the configured products to Kafka."""
    # Imported here, so that other commands and --help start quickly.
    from facetwatch_services.collector.service import Collector
    from facetwatch_services.lifecycle import stop_on_signals
    from facetwatch_services.metrics import serve_metrics

    settings = load_settings(config)
    collector = Collector(feed, settings)
    with serve_metrics(settings.metrics, [collector.health]):
        collector.run(stop_on_signals())
