"""The flags that say how to read a file, declared once for every command that reads one.

@with_flag_groups
def publish(files: list[Path], *, input_flags: InputFlags) -> None:
    read_file(files[0], input_flags.over(settings.input))
"""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

from facetwatch.config.inputs import DateOrder, InputSettings
from facetwatch_services.cli.flags import validate_flags


def _option(flag: str, metavar: str | None, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning, rich_help_panel="Reading files", show_default=False)


@dataclass(frozen=True)
class InputFlags:
    """Named as in InputSettings. None where the flag was not given."""

    text_column: Annotated[str | None, _option("--text-column", "NAME", "The column with the post's text.")] = None
    title_column: Annotated[
        str | None, _option("--title-column", "NAME", "The column with a title or subject to put before it.")
    ] = None
    time_column: Annotated[str | None, _option("--time-column", "NAME", "The column with the post's time.")] = None
    id_column: Annotated[str | None, _option("--id-column", "NAME", "The column with its id.")] = None
    author_column: Annotated[str | None, _option("--author-column", "NAME", "The column with its author.")] = None
    link_column: Annotated[str | None, _option("--link-column", "NAME", "The column with a link to it.")] = None
    fields: Annotated[
        list[str] | None, _option("--field", "NAME", "A column to carry through, such as firmware. Repeatable.")
    ] = None
    date_order: Annotated[DateOrder | None, _option("--date-order", None, "How to read 01/02/2024.")] = None
    time_format: Annotated[
        str | None, _option("--time-format", "FORMAT", "A strptime format, for an unusual spelling of times.")
    ] = None
    encoding: Annotated[
        str | None, _option("--encoding", "NAME", "Such as cp1252, for a file that is not Unicode.")
    ] = None

    def given(self) -> dict[str, Any]:
        """The flags that were given, as the config's [input] table would hold them."""
        return {name: value for name, value in asdict(self).items() if value}

    def over(self, configured: InputSettings) -> InputSettings:
        """The configured settings, with these flags in place of theirs."""
        return validate_flags(InputSettings, configured.model_dump() | self.given())
