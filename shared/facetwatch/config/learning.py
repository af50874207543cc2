"""How keywords are learned."""

from typing import Literal

from pydantic import Field

from facetwatch.config.section import Section, UserPath


class PaperSettings(Section):
    """The constants of the paper's Algorithm 1."""

    pools: Literal["P", "S", "PS"] = "PS"  # Draw terms from the posts, from the product's documents, or from both.
    feature_share: float = Field(0.1, gt=0, le=1)  # P(R)
    seed_precision: float = Field(1, gt=0, le=1)  # P(R | S(t₁))
    min_gain: float = Field(0.01, ge=0)  # ε₁


class LearningSettings(Section):
    method: Literal["bayes", "paper"] = "bayes"
    every_minutes: float = Field(10, ge=0)
    sample_posts: int = Field(50_000, ge=100)
    encoder_folder: UserPath | None = None
    recall_weight: float = Field(1, gt=0, le=10)  # The beta of F-beta. Above 1, a miss costs more than a wrong tag.
    min_share: float = Field(0.001, ge=0, lt=1)  # ε₂: a keyword must be in more than this share of the posts.
    rounds: int = Field(1000, ge=1, le=100_000)  # M
    paper: PaperSettings = PaperSettings()
