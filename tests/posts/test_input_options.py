from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.flags import with_flag_groups
from facetwatch_services.cli.input_options import InputFlags


def test_flags_reach_the_command_and_win_over_the_config():
    app, calls = typer.Typer(), []

    @app.command()
    @with_flag_groups
    def read(file: Path, *, input_flags: InputFlags):
        calls.append((file, input_flags.over(InputSettings(text_column="old", id_column="key"))))

    CliRunner().invoke(app, ["a.csv", "--text-column", "new", "--field", "a", "--field", "b", "--date-order", "dmy"])
    expected = InputSettings(text_column="new", id_column="key", fields=("a", "b"), date_order="dmy")
    assert calls == [(Path("a.csv"), expected)]


def test_every_setting_has_a_flag():
    assert vars(InputFlags()).keys() == InputSettings.model_fields.keys()


@pytest.mark.parametrize("encoding", ["klingon", "rot13"])
def test_a_wrong_flag_is_named(encoding):
    with pytest.raises(FacetwatchError, match="--encoding: not a known text encoding"):
        InputFlags(encoding=encoding).over(InputSettings())
