"""`facetwatch demo`: the whole pipeline on a generated feed."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from facetwatch.config import load_settings
from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.options import Config, settings_from
from facetwatch_services.cli.terminal import progress, start_logging


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")] = Path("out/demo"),
    live: Annotated[bool, typer.Option("--live", help="Then serve the page, while the feed goes on.")] = False,
    publish: Annotated[bool, typer.Option("--publish", help="Send the feed to Kafka instead, until stopped.")] = False,
    config: Config = None,
) -> None:
    """Replay three days of generated posts about a made-up phone with a developing fault. It needs no server."""
    from facetwatch import pipeline
    from facetwatch.demo import FIELDS, PRODUCT, generate_posts
    from facetwatch_services.cli.summary import print_summary
    from facetwatch_services.demo import DemoPublisher, LiveDemo
    from facetwatch_services.lifecycle import run_services, stop_on_signals

    if live and publish:
        raise FacetwatchError("Choose one of --live and --publish.")
    if publish:
        start_logging(service=True)
        settings = settings_from(config)
        return run_services([DemoPublisher(settings.kafka)], settings.metrics, stop_on_signals())

    settings = load_settings(config).with_products(PRODUCT).model_copy(update={"input": InputSettings(fields=FIELDS)})
    now = datetime.now(UTC).replace(second=0, microsecond=0)
    with tempfile.TemporaryDirectory() as folder, progress() as on_progress:
        feed = Path(folder, "demo.jsonl")
        feed.write_bytes(msgspec.json.Encoder().encode_lines(generate_posts(now)))
        analysis = pipeline.analyze(feed, settings, out, on_progress=on_progress)
    print(f"The posts are generated, and the {PRODUCT.name} is made up.")
    print_summary(analysis, out)
    if live:
        from facetwatch_services.page import PageService

        start_logging(service=True)
        page = PageService(lambda: analysis, settings.web)
        run_services([page, LiveDemo(analysis, now)], settings.metrics, stop_on_signals())
    return None
