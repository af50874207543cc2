"""The API's parameters, and their bounds."""

from datetime import UTC, datetime
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from facetwatch.config.section import Term
from facetwatch.report.buckets import Span
from facetwatch.report.view import View, incident_span

MOST_POSTS = 1000

Time = Annotated[datetime, AfterValidator(lambda at: at.replace(tzinfo=at.tzinfo or UTC))]


class ProductQuery(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    product: Term | None = None


class RangeQuery(ProductQuery):
    range: Literal["1h", "6h", "24h", "7d", "30d", "1y", "peak", "all"] = "all"
    start: Time | None = None
    end: Time | None = None

    def span(self, view: View) -> Span:
        return view.span(self.range, self.start, self.end)


class SubjectQuery(RangeQuery):
    SUBJECTS: ClassVar[set[int]] = {1}

    feature: Term | None = None
    term: Term | None = None
    incident: Term | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if sum(map(bool, [self.feature, self.term, self.incident])) not in self.SUBJECTS:
            raise ValueError("give one of feature, term and incident")
        return self

    def span(self, view: View) -> Span:
        """An incident brings its own, unless one is given."""
        if self.incident and self.range == "all" and not (self.start or self.end):
            return incident_span(view.incident(self.incident))
        return super().span(view)

    def search_term(self, view: View) -> str | None:
        return next(iter(self.search_terms(view)), None)

    def search_terms(self, view: View) -> list[str]:
        return view.incident(self.incident).tracked if self.incident else list(filter(None, [self.term]))


class PostsQuery(SubjectQuery):
    SUBJECTS: ClassVar[set[int]] = {0, 1}

    also: Term | None = None
    complaints: bool = False
    offset: int = Field(0, ge=0, le=1_000_000)
    limit: int = Field(50, ge=1, le=MOST_POSTS)
