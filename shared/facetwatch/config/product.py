"""A product: its names, the posts that are about it, and what its owners know of its features."""

from pydantic import Field, field_validator

from facetwatch.config.section import Section, Term, UserPath


class Product(Section):
    name: Term
    aliases: tuple[Term, ...] = ()
    match: tuple[Term, ...] = ()
    exclude: tuple[Term, ...] = ()
    seeds: tuple[Term, ...] = ()
    specs: tuple[UserPath, ...] = ()
    about: tuple[UserPath, ...] = ()
    pin: tuple[Term, ...] = ()
    block: tuple[Term, ...] = ()
    merge: dict[Term, tuple[Term, ...]] = Field(default_factory=dict)
    rename: dict[Term, Term] = Field(default_factory=dict)
    categories: dict[Term, tuple[Term, ...]] = Field(default_factory=dict)
    watch: tuple[Term, ...] = ()

    @field_validator("watch")
    @classmethod
    def _hold_words(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        if not all(any(map(str.isalnum, term)) for term in terms):
            raise ValueError("each term needs a word; an emoji or a mark alone is never found")
        return terms

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def search_terms(self) -> tuple[str, ...]:
        """What a post must mention to be picked out of a shared feed."""
        return self.match or self.names
