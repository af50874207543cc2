import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from facetwatch_services.cli import PANELS

NAMES = [command.__name__ for commands in PANELS.values() for command in commands]
MAIN = "from facetwatch_services.cli import main; main()"


@pytest.mark.parametrize("name", NAMES)
def test_every_command_has_help_and_is_in_the_docs(command, name):
    assert "Usage:" in command(name, "--help").succeeded()
    assert f"| `{name}" in (Path(__file__).parents[2] / "docs/configuration.md").read_text(encoding="utf-8")


def test_the_version(command):
    assert command("--version").succeeded() == f"facetwatch {version('facetwatch')}\n"


def test_help_waits_for_no_numerical_library():
    code = "import sys, facetwatch_services.cli; print(*{'numpy', 'polars', 'kafka'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_output_survives_a_terminal_without_unicode(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", MAIN, "init", "--product", "P", "--config", "電池.toml"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_argument_that_is_not_text_is_refused(command):
    assert "UTF-8" in command("counts", os.fsdecode(b"caf\xe9")).failed()
