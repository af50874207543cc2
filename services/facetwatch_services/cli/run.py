"""`facetwatch run`: the services."""

from enum import StrEnum
from typing import Annotated

import typer

from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.options import Config, Finished, config_path
from facetwatch_services.cli.terminal import start_logging


class Role(StrEnum):
    TAGGER = "tagger"
    ANALYST = "analyst"
    WEB = "web"


def run(
    roles: Annotated[list[Role] | None, typer.Argument(help="All three when none is named.")] = None,
    config: Config = None,
    finished: Finished = None,
) -> None:
    """Run the services, on Kafka and Redis, until SIGTERM or Ctrl-C."""
    from facetwatch_services.lifecycle import Service, run_services, stop_on_signals
    from facetwatch_services.live_config import LiveConfig

    if finished and roles != [Role.WEB]:
        raise FacetwatchError("Only the page can show a finished analysis: facetwatch run web --from DIR")
    stop = stop_on_signals()
    start_logging(service=True)
    live = LiveConfig(config_path(config))
    if not finished:
        live.current().require_products()

    def service(role: Role) -> Service:
        match role:
            case Role.TAGGER:
                from facetwatch_services.tagger import TaggerService

                return TaggerService(live)
            case Role.ANALYST:
                from facetwatch_services.analyst import AnalystService

                return AnalystService(live)
            case Role.WEB:
                from facetwatch_services.page import PageService

                return PageService.finished(finished, live.current().web) if finished else PageService.live(live)

    run_services([service(role) for role in dict.fromkeys(roles or Role)], live.current().metrics, stop)
