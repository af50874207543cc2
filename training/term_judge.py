"""Fits the term judge: kernel ridge regression on the term lists, and on the terms of the example posts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean

import numpy as np

from facetwatch.keywords.encoder import Encoder, unit
from facetwatch.keywords.judges import TermJudge, likeness
from facetwatch.keywords.reader import term_vectors
from facetwatch.text import find_terms, term_key, tokenize
from training.examples import Post, Role

AXES, RIDGE = 256, 0.2
PLAIN_PHRASES = 900
MOST_FROM_POSTS = 0.7
USUAL = np.array([0.15, 0.05, 0.1], np.float32)
SERVICE_LIST = "service-features"
ANSWERS = {"features": (1, 0), "maybe-features": (0.5, 0), "faults": (0, 1)}  # Every other list is (0, 0).

Answer = tuple[float, float]  # How far a term names a feature, and a fault.


def fit_term_judge(lists: dict[str, list[str]], posts: Sequence[Post], encoder: Encoder) -> TermJudge:
    answers = _answers({name: terms for name, terms in lists.items() if name != SERVICE_LIST}, posts)
    terms = list(dict.fromkeys([*answers, *lists[SERVICE_LIST]]))
    of_services = np.isin(
        [term.removesuffix("s") for term in terms], [t.removesuffix("s") for t in lists[SERVICE_LIST]]
    )
    vectors = term_vectors(terms, encoder)
    centre = vectors.mean(axis=0)
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -AXES:].astype(np.float32)
    places = unit((vectors - centre) @ axes)
    examples = np.rint(places * 127).astype(np.int8)
    places = unit(examples.astype(np.float32))
    kernel = likeness(places, places) + RIDGE * np.eye(len(places), dtype=np.float32)
    weights, answered = np.zeros((len(terms), len(USUAL)), np.float32), len(answers)
    targets = np.array(list(answers.values()), np.float32)
    # That a term is in the list for services says nothing of the first two answers.
    weights[:answered, :2] = np.linalg.solve(kernel[:answered, :answered], targets - USUAL[:2])
    weights[:, 2] = np.linalg.solve(kernel, of_services - USUAL[2])
    return TermJudge(centre, axes, examples, weights, USUAL)


def _answers(lists: dict[str, list[str]], posts: Sequence[Post]) -> dict[str, Answer]:
    listed = defaultdict(list)
    for name, terms in lists.items():
        for term in terms:
            listed[term].append(ANSWERS.get(name, (0, 0)))
    answers = {term: (mean(f for f, _ in given), max(f for _, f in given)) for term, given in listed.items()}
    by_key = {term_key(term)[0]: answer for term, answer in sorted(answers.items(), key=lambda item: item[1])}
    spans = [(text.lower().strip(), role) for post in posts for text, role in post.spans]
    plain = find_terms(tokenize([text for text, role in spans if role is Role.PLAIN]))
    plain_uses = Counter(plain.key.tolist())

    # The lists hold what is a feature of most products. The posts add what is one of some: a hotel's "pillows".
    marked = [text for text, role in spans if role is Role.FEATURE]
    marked_uses = Counter(term_key(text)[0] for text in marked)
    for term in dict.fromkeys([*marked, *answers]):
        key, words = term_key(term)
        if marked_uses[key] >= words:
            feature, fault = answers.get(term) or by_key.get(key, (0, 0))
            share = marked_uses[key] / (marked_uses[key] + plain_uses[key] / 2 + 0.5)
            answers[term] = (max(feature, min(share, MOST_FROM_POSTS)), fault)

    # Nearly every listed phrase is a feature, which would make any phrase look like one.
    keys, counts = np.unique(plain.key[plain.words == 2], return_counts=True)
    for phrase in plain.names(keys[np.argsort(-counts, kind="stable")[:PLAIN_PHRASES]]).values():
        features, faults = zip(*(by_key.get(term_key(word)[0], (0, 0)) for word in phrase.split()), strict=True)
        if max(features) < 1:
            answers.setdefault(phrase, (0, max(faults)))
    return answers
