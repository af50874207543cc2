"""Tag a labelled file as `analyze` would, without its labels, and score the tags against them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import Struct

from facetwatch.config import Settings
from facetwatch.documents import read_documents
from facetwatch.errors import FacetwatchError
from facetwatch.evaluation.comparison import Row, compare
from facetwatch.evaluation.labels import read_labelled
from facetwatch.evaluation.scores import Scores
from facetwatch.posts.intake import OnProgress
from facetwatch.posts.matching import about
from facetwatch.trial import run_trial


class Miss(Struct, frozen=True, kw_only=True):
    id: str
    text: str
    score: float
    features: list[str]


class Evaluation(Struct, frozen=True, kw_only=True):
    product: str
    label_column: str
    posts: int  # All were learned from.
    labelled_posts: int  # These were scored.
    scores: Scores
    f1_interval: tuple[float, float]
    wrongly_tagged: list[Miss]  # The surest first.
    missed: list[Miss]
    comparison: list[Row]


def evaluate(
    file: Path | str,
    settings: Settings,
    *,
    label_column: str | None = None,
    yes: Sequence[str] = (),
    misses: int = 5,
    paper: bool = False,
    experts: Sequence[str] = (),
    on_progress: OnProgress = lambda stage, done, total: None,
) -> Evaluation:
    """`settings` hold one product. With `paper`, the comparison has the paper's methods too."""
    product = settings.product()
    documents = read_documents(product)
    given = read_labelled(Path(file), settings.input, label_column, yes)
    own = about(given.posts["text"], product, shared_feed=False)
    posts, labels = given.posts.filter(own), given.labels.filter(own)
    if labels.drop_nulls().n_unique() < 2:
        raise FacetwatchError(
            f"The posts about {product.name} need both yes and no labels. Check its `match` and `exclude`."
        )
    texts = posts["text"]
    others = compare(texts, labels, product, documents, settings.learning, experts, on_progress) if paper else []
    trial = run_trial(posts, settings, on_progress)

    scored = trial.tagged.with_columns(label=labels).drop_nulls("label")
    truth = scored["label"].to_numpy()
    scores = Scores.of(scored["feature_related"].to_numpy(), truth)
    return Evaluation(
        product=product.name,
        label_column=given.column,
        posts=len(texts),
        labelled_posts=len(scored),
        scores=scores,
        f1_interval=scores.f1_interval(np.random.default_rng(0)),
        wrongly_tagged=_worst(scored.filter(feature_related=True, label=False), misses),
        missed=_worst(scored.filter(feature_related=False, label=True), misses),
        comparison=[
            Row.of("Facetwatch", [(len(trial.keywords), scores)]),
            Row.of("Always yes", [(0, Scores.of(np.ones_like(truth), truth))]),
            *others,
        ],
    )


def _worst(errors: pl.DataFrame, count: int) -> list[Miss]:
    surest = errors.sort(-(pl.col("score") - pl.col("label")).abs(), maintain_order=True)
    distinct = surest.unique("text", keep="first", maintain_order=True)
    return [Miss(**row) for row in distinct.head(count).select(Miss.__struct_fields__).to_dicts()]
