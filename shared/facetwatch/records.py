"""What Facetwatch finds, as it is written to files, to Kafka and to the API."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

Origin = Literal["pin", "seed", "spec", "about", "posts"]
Severity = Literal["info", "warning", "critical"]


class Keyword(Struct, frozen=True, kw_only=True):
    term: str  # The feature's readable name.
    variants: list[str]  # Every spelling that marks the feature.
    probability: float
    posts: int
    origin: Origin
    category: str | None = None


class KeywordChange(Struct, frozen=True, kw_only=True):
    term: str
    change: Literal["added", "removed"]
    reason: str
    at: datetime


class Quote(Struct, frozen=True):
    """A sentence of the post with this id, verbatim."""

    id: str
    text: str


class Indicator(Struct, frozen=True, kw_only=True):
    term: str
    weight: float
    posts: int
    sentences: list[Quote]


class SimilarTerm(Struct, frozen=True):
    term: str
    distance: float


class FacetModel(Struct, frozen=True, kw_only=True):
    term: str
    posts: int
    indicators: list[Indicator]
    similar: list[SimilarTerm]
    categories: list[str]


class Example(Struct, frozen=True, kw_only=True):
    id: str
    text: str
    created_at: datetime | None
    link: str | None


class FieldLift(Struct, frozen=True, kw_only=True):
    """A value of a user's field that is commoner among an incident's posts than among the rest."""

    field: str
    value: str
    share: float
    usual_share: float


class Incident(Struct, frozen=True, kw_only=True):
    id: str
    product: str
    feature: str  # Fixed when the incident opens.
    terms: list[str]
    kind: Literal["burst", "rise", "watch"]
    severity: Severity  # Only ever goes up. "info" is talk that is not complaint, and pages no one.
    started_at: datetime
    detected_at: datetime
    updated_at: datetime
    resolved_at: datetime | None
    observed: int
    expected: float
    usual_share: float = 0.0  # The share of posts that held the first term before it began. Frozen while it lasts.
    wordings: dict[str, float] = {}  # Other terms that it was told in, each with its usual share.
    authors: int
    complaint_share: float
    facets: list[Indicator]
    examples: list[Example]
    over_represented: list[FieldLift]

    @property
    def tracked(self) -> list[str]:
        """The terms whose posts are the incident's own."""
        return [self.terms[0], *self.wordings]

    @property
    def tracked_share(self) -> float:
        return self.usual_share + sum(self.wordings.values())
