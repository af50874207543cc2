import io
import json
import logging
import os
import socket
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

import pytest

from facetwatch.demo import generate_posts
from facetwatch_services.cli import main

END = datetime(2025, 3, 5, 18, tzinfo=UTC)


@dataclass
class Outcome:
    code: int
    out: str
    error: str

    def succeeded(self):
        assert self.code == 0, self.error or self.out
        return self.out

    def failed(self):
        """The message, which an error ends with."""
        assert self.code != 0, self.out
        return self.error.split("Error: ", 1)[-1]


def run_command(folder, *words, typed=b"", terminal=False, **environment):
    """Run a command in this process. Any error that would show a traceback fails the test."""
    stdin = io.TextIOWrapper(io.BytesIO(typed), "utf-8")
    stdin.isatty = lambda: terminal
    out, error = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    levels = {name: logging.getLogger(name).level for name in ("facetwatch", "facetwatch_services", "kafka")}
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(error):
        patch.chdir(folder)
        patch.setattr(sys, "argv", ["facetwatch", *map(str, words)])
        patch.setattr(sys, "stdin", stdin)
        patch.setattr(logging.root, "handlers", [])
        kept = {name: value for name, value in os.environ.items() if not name.startswith("FACETWATCH_")}
        patch.setattr(os, "environ", kept | environment)
        with pytest.raises(SystemExit) as end:
            main()
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)
    code, message = (1, end.value.code) if isinstance(end.value.code, str) else (end.value.code, "")
    return Outcome(code, out.buffer.getvalue().decode(), error.buffer.getvalue().decode() + message)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Commands run in an empty folder, which is also the test's."""
    monkeypatch.chdir(tmp_path)
    return partial(run_command, tmp_path)


@pytest.fixture(scope="session")
def feed():
    """Generated posts about the Pipit 3, which end with a fault in its screen."""
    return generate_posts(END)[-900:]


@pytest.fixture(scope="session")
def results(tmp_path_factory, feed):
    """One run of `analyze` with flags, for every test that reads its results: the folder, and what it printed."""
    folder = tmp_path_factory.mktemp("analysis")
    lines = [json.dumps(post) for post in feed]
    (folder / "posts.jsonl").write_text("\n".join([*lines[:10], '{"text": "cut sho', *lines[10:]]))
    (folder / "spec.md").write_text("# Pipit 3\n\nA bright screen, a fingerprint reader and a stereo speaker.")
    outcome = run_command(
        folder,
        *("analyze", "posts.jsonl", "--product", "Pipit 3", "--alias", "Pipit", "--alias", "phone"),
        *("--seed", "battery", "--pin", "wallet", "--block", "camera", "--spec", "spec.md"),
        *("--facets", "green line", "--field", "firmware"),
    )
    return folder / "out", outcome


@pytest.fixture
def closed_address():
    """A port of our own that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"
