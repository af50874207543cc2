"""What every part of the config shares."""

import re
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints

CONFIG_FOLDER: ContextVar[Path] = ContextVar("CONFIG_FOLDER", default=Path())

UserPath = Annotated[Path, AfterValidator(lambda path: CONFIG_FOLDER.get() / path.expanduser())]
Term = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(lambda term: re.sub(r"\s+", " ", term)),  # Text pasted from a page has no-break spaces.
]


class Section(BaseModel):
    """Frozen, strict about unknown keys, and silent about values, since any of them may be a secret."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)
