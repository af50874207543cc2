"""Which words mean a feature of the product, learned without labels, and the model that tags posts with them."""

from facetwatch.keywords.changes import changes
from facetwatch.keywords.learner import Learner, first_model
from facetwatch.keywords.model import Model

__all__ = ["Learner", "Model", "changes", "first_model"]
