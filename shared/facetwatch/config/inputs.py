"""How to read posts whose layout is the user's own."""

from facetwatch.config.section import Section, Term


class InputSettings(Section):
    text_column: str | None = None
    time_column: str | None = None
    id_column: str | None = None
    author_column: str | None = None
    link_column: str | None = None
    fields: tuple[Term, ...] = ()
