"""What every part of the config shares."""

import os
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, StringConstraints

CONFIG_FOLDER: ContextVar[Path] = ContextVar("CONFIG_FOLDER", default=Path())


def _from_config_folder(path: Path) -> Path:
    return CONFIG_FOLDER.get() / os.path.expanduser(path)  # noqa: PTH111 (Path's own raises on "~spec.txt")


def _plain_spaces(term: object) -> object:
    """Text pasted from a page has no-break spaces."""
    return " ".join(term.split()) if isinstance(term, str) else term


UserPath = Annotated[Path, AfterValidator(_from_config_folder)]
Term = Annotated[str, StringConstraints(min_length=1, max_length=100), BeforeValidator(_plain_spaces)]


class Section(BaseModel):
    """Frozen, strict about unknown keys, and silent about values, since any of them may be a secret."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)
