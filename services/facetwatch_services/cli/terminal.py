"""What commands show while they work. It all goes to standard error, which leaves standard output for results."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PLAIN_PROGRESS_EVERY_S = 5

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str, *, lines: bool = False) -> str:
    """People's text without the characters that a terminal would obey."""
    text = _CONTROL.sub(" ", text)
    return text if lines else text.replace("\n", " ")


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return printable(super().formatMessage(record), lines=True)


def start_logging(*, service: bool = False) -> None:
    """A command shows warnings. A service also says what it does, and when."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s" if service else "Warning: %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    for package in ("facetwatch", "facetwatch_services"):
        logging.getLogger(package).setLevel(logging.INFO if service else logging.WARNING)
    logging.getLogger("kafka").setLevel(logging.CRITICAL)  # It logs every retry; we name the cause once.


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar on a terminal. Elsewhere, a line for each stage and one every few seconds."""
    if not sys.stderr.isatty():
        yield _PlainProgress().show
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=_at(stage, done, total), completed=done, total=total
        )


class _PlainProgress:
    def __init__(self) -> None:
        self._stage, self._shown_at = "", 0.0

    def show(self, stage: str, done: int, total: int | None) -> None:
        if stage != self._stage or time.monotonic() - self._shown_at > PLAIN_PROGRESS_EVERY_S:
            print(_at(stage, done, total), file=sys.stderr)
            self._stage, self._shown_at = stage, time.monotonic()


def _at(stage: str, done: int, total: int | None) -> str:
    return f"{stage}: {done:,} of {total:,} posts" if total else f"{stage}: {done:,} posts" if done else stage
