"""Questions about one product, answered alike by a live service's Redis and by a finished analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

import polars as pl

from facetwatch.config import Product, Settings, load_settings
from facetwatch.counts.window import Count
from facetwatch.documents import read_documents
from facetwatch.engine.faceting import facet_model
from facetwatch.facets import FacetIndex
from facetwatch.keywords import Model, first_model
from facetwatch.minutes import parse_time
from facetwatch.records import FacetModel, Incident, Keyword
from facetwatch.store import Store
from facetwatch.store.snapshot import load_snapshot
from facetwatch.text import find_terms, tokenize

SNAPSHOT = "analysis.msgpack"


@dataclass(frozen=True)
class Analysis:
    """Every method takes `product`, which may be left out when there is only one."""

    settings: Settings
    store: Store

    @classmethod
    def open(cls, folder: Path | str) -> Self:
        """What `analyze` left in this folder."""
        store, saved = load_snapshot(Path(folder, SNAPSHOT))
        return cls(load_settings().with_products(*map(Product.model_validate, saved["products"])), store)

    @classmethod
    def live(cls, settings: Settings) -> Self:
        """What the running services know."""
        return cls(settings, Store.connect(settings.redis))

    def keywords(self, product: str | None = None) -> list[Keyword]:
        """Most mentioned first."""
        return self.model(product).keywords

    def incidents(self, product: str | None = None) -> list[Incident]:
        """Oldest first."""
        return self.store.findings(self.settings.product(product).name).incidents()

    def count(
        self,
        term: str,
        other: str | None = None,
        *,
        start: date | str | None = None,
        end: date | str | None = None,
        product: str | None = None,
    ) -> Count:
        """How many counted posts held the term, or both words. A feature's new name stands for its old one."""
        chosen = self.settings.product(product)
        written = {new.casefold(): old for old, new in chosen.rename.items()}
        term, other = written.get(term.casefold(), term), other and written.get(other.casefold(), other)
        since, until = (None if at is None else parse_time(at) for at in (start, end))
        return self.store.window(chosen.name).count(term, other, since, until)

    def facets(self, term: str, product: str | None = None) -> FacetModel:
        """The faceted model of any term, from the newest posts."""
        chosen = self.settings.product(product)
        posts = self.store.window(chosen.name).newest(self.settings.learning.sample_posts)
        return facet_model(FacetIndex(posts, ignore=chosen.names), term, chosen, self.keywords(chosen.name))

    def tag(self, texts: str | Sequence[str], product: str | None = None) -> pl.DataFrame:
        """`feature_related`, `score`, `features` and `complaint` for each text. Nothing is counted."""
        return self.model(product).tag(find_terms(tokenize([texts] if isinstance(texts, str) else texts)))

    def model(self, product: str | None = None) -> Model:
        chosen: Product = self.settings.product(product)
        learned = self.store.findings(chosen.name).model()
        return learned or first_model(chosen, read_documents(chosen), self.settings.learning)
