"""`facetwatch publish`: files into Kafka."""

import logging

from facetwatch_services.cli.flags import with_flag_groups
from facetwatch_services.cli.input_options import InputFlags
from facetwatch_services.cli.options import Config, Files, settings_from
from facetwatch_services.cli.terminal import progress

log = logging.getLogger(__name__)


@with_flag_groups
def publish(files: Files, config: Config = None, *, input_flags: InputFlags) -> None:
    """Send the posts in some files to Kafka, oldest first."""
    from facetwatch_services.publishing import publish_files

    settings = settings_from(config)
    with progress() as on_progress:
        intake = publish_files(files, input_flags.over(settings.input), settings.kafka, on_progress)
    deletes = f" and {intake.deletes:,} deletes" if intake.deletes else ""
    print(f"Published {intake.posts:,} posts{deletes} to {settings.kafka.topic('posts')}.")
    if first := intake.first_rejection:
        log.warning(
            "%s records could not be read, and went to %s. The first, at %s: %s",
            *(f"{intake.rejected:,}", settings.kafka.topic("rejected"), first.where, first.reason),
        )
    intake.check(deletes_suffice=True)
