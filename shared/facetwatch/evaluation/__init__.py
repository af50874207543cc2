"""How well the tagger does on posts that someone has labelled. See docs/evaluation.md."""

from facetwatch.evaluation.evaluate import Evaluation, Miss, evaluate

__all__ = ["Evaluation", "Miss", "evaluate"]
