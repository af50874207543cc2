"""`facetwatch collect`: a live feed into Kafka."""

from typing import Annotated

import typer

from facetwatch_services.cli.options import Config, settings_from
from facetwatch_services.cli.terminal import start_logging
from facetwatch_services.collector.feed import FeedName


def collect(feed: Annotated[FeedName, typer.Argument(help="Bluesky needs no key.")], config: Config = None) -> None:
    """Send a live feed's posts about the configured products to Kafka."""
    from facetwatch_services.collector.service import Collector
    from facetwatch_services.lifecycle import run_services, stop_on_signals

    start_logging(service=True)
    settings = settings_from(config)
    run_services([Collector(feed, settings)], settings.metrics, stop_on_signals())
