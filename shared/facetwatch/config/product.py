"""A product: its names, the posts that are about it, and what its owners know of its features."""

from pydantic import Field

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

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def search_terms(self) -> tuple[str, ...]:
        """What a post must mention to be picked out of a shared feed."""
        return self.match or self.names
