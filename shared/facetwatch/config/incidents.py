"""How readily incidents are raised and resolved."""

from pydantic import Field

from facetwatch.config.section import Section


class IncidentSettings(Section):
    chance_alarms_per_year: float = Field(1, gt=0, le=10_000)  # Higher finds smaller incidents sooner.
    min_authors: int = Field(5, ge=2)
    watch_authors: int = Field(2, ge=1)
    resolve_after_minutes: int = Field(45, ge=1, le=24 * 60)
