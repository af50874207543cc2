"""Fits the term judge: kernel ridge regression on the term lists."""

from collections import defaultdict

import numpy as np

from facetwatch.keywords.encoder import Encoder, unit
from facetwatch.keywords.judges import TermJudge, likeness
from facetwatch.keywords.reader import term_vectors

AXES, RIDGE = 256, 0.2
USUAL = np.array([0.15, 0.05], np.float32)
ANSWERS = {"features": (1, 0), "maybe-features": (0.5, 0), "faults": (0, 1)}  # Every other list is (0, 0).


def fit_term_judge(lists: dict[str, list[str]], encoder: Encoder) -> TermJudge:
    answers = defaultdict(list)
    for name, terms in lists.items():
        for term in terms:
            answers[term].append(ANSWERS.get(name, (0, 0)))
    targets = np.array([np.mean(given, axis=0) for given in answers.values()], np.float32)
    vectors = term_vectors(list(answers), encoder)
    centre = vectors.mean(axis=0)
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -AXES:].astype(np.float32)
    places = unit((vectors - centre) @ axes)
    examples = np.rint(places * 127).astype(np.int8)
    places = unit(examples.astype(np.float32))
    weights = np.linalg.solve(likeness(places, places) + RIDGE * np.eye(len(places), dtype=np.float32), targets - USUAL)
    return TermJudge(centre, axes, examples, weights.astype(np.float32), USUAL)
