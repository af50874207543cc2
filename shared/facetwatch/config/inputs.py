"""How to read posts whose layout is the user's own."""

import io
from typing import Literal

from pydantic import Field, field_validator

from facetwatch.config.section import Section, Term

DateOrder = Literal["dmy", "mdy"]


class InputSettings(Section):
    text_column: Term | None = None
    title_column: Term | None = None
    time_column: Term | None = None
    id_column: Term | None = None
    author_column: Term | None = None
    link_column: Term | None = None
    fields: tuple[Term, ...] = Field((), max_length=50)
    date_order: DateOrder | None = None
    time_format: Term | None = None
    encoding: Term | None = None

    @field_validator("encoding")
    @classmethod
    def _is_text_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), name or "utf-8")
        except LookupError:
            raise ValueError("not a known text encoding, such as utf-8 or cp1252") from None
        return name
