"""How keywords are learned."""

from typing import Literal

from pydantic import Field

from facetwatch.config.section import Section, UserPath


class LearningSettings(Section):
    method: Literal["bayes", "paper"] = "bayes"
    every_minutes: float = Field(10, ge=0)
    sample_posts: int = Field(50_000, ge=100)
    encoder_folder: UserPath | None = None
