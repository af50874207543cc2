"""`facetwatch doctor`: what is wrong with the set-up, and the fix."""

from collections import Counter

import typer

from facetwatch_services.cli.options import Config, config_path
from facetwatch_services.cli.terminal import printable

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


def doctor(config: Config = None) -> None:
    """Check the config, the servers and the services. It changes nothing, and exits with 1 if it finds a fault."""
    from facetwatch_services.doctor import examine

    found = Counter[str]()
    for finding in examine(config_path(config)):
        found[finding.status] += 1
        status = typer.style(f"{finding.status:<8}", fg=COLOURS[finding.status])
        message = printable(finding.message, lines=True).replace("\n", "\n" + " " * 20)
        typer.echo(f"{status}{finding.subject:<14}{message}")
    print(f"\nFaults: {found['fault'] or 'none'}. Warnings: {found['warning'] or 'none'}.")
    if found["fault"]:
        raise typer.Exit(1)
