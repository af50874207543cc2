"""Which words mean a feature of the product, learned without labels, and the model that tags posts with them.

To follow one learning, read `learner.py`. To follow one post being tagged, read `model.py`.
"""

from facetwatch.keywords.changes import changes
from facetwatch.keywords.first import first_model
from facetwatch.keywords.learner import Learner
from facetwatch.keywords.model import Model

__all__ = ["Learner", "Model", "changes", "first_model"]
