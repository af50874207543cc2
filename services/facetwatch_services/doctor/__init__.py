"""Look at everything that the services depend on, and change none of it."""

from collections.abc import Iterator
from pathlib import Path

from facetwatch.config import load_settings
from facetwatch.errors import FacetwatchError
from facetwatch_services.doctor.alerts import check_alertmanager
from facetwatch_services.doctor.files import check_documents, check_encoder, check_products
from facetwatch_services.doctor.finding import Finding, fault
from facetwatch_services.doctor.kafka import check_kafka
from facetwatch_services.doctor.redis import check_redis

__all__ = ["Finding", "examine"]


def examine(config: Path | None) -> Iterator[Finding]:
    """A fault in one part does not stop the look at the others, unless it is in the config that names them."""
    try:
        settings = load_settings(config)
    except FacetwatchError as error:
        yield fault("Config", str(error))
        return
    checks = {
        "Config": check_products(settings, config),
        "Documents": check_documents(settings),
        "Encoder": check_encoder(settings.learning.encoder_folder),
        "Kafka": check_kafka(settings.kafka),
        "Redis": check_redis(settings),
        "Alertmanager": check_alertmanager(settings.alerts),
    }
    for subject, findings in checks.items():
        try:
            yield from findings
        except FacetwatchError as error:
            yield fault(subject, str(error))
