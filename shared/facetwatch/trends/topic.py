"""What a burst is about: the terms that rose with it, and the feature to name it for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Ints
from facetwatch.counts.tally import Tally
from facetwatch.records import Keyword
from facetwatch.text import term_key
from facetwatch.trends.bursts import LEAST_LIFT
from facetwatch.trends.evidence import Evidence
from facetwatch.trends.shares import baseline_before

MOST_TERMS = 6
COMPANION_SHARE = 0.25
COMPANION_SURPRISE = 3


@dataclass(frozen=True)
class Companion:
    name: str
    share: float  # Of the burst's posts.


def companions(terms: Tally, evidence: Evidence, rows: Ints, start: int, ignore: Sequence[str]) -> list[Companion]:
    """The terms that set these posts apart from the week before, commonest first. A phrase stands for its words."""
    keys, counts = evidence.common_terms(rows, COMPANION_SHARE)
    baseline = baseline_before(terms, keys, start)
    unusual = (counts >= LEAST_LIFT * len(rows) * baseline.share) & (
        baseline.surprise(counts, len(rows)) >= COMPANION_SURPRISE
    )
    unusual &= ~np.isin(keys, np.array([term_key(name)[0] for name in ignore], np.uint64))
    names = evidence.names(rows, keys[unusual])
    found = [
        Companion(names[key], count / len(rows))
        for key, count in zip(keys[unusual].tolist(), counts[unusual].tolist(), strict=True)
        if len(names.get(key, "")) > 1
    ]
    found = [word for word in found if not any(_stands_for(phrase, word) for phrase in found)]
    return sorted(found, key=lambda term: (-term.share, term.name))[:MOST_TERMS]


def feature_of(terms: Sequence[Companion], keywords: Sequence[Keyword]) -> str | None:
    """The known feature that most of the posts name, as a whole term or as a word of one."""
    features = features_by_key(keywords)
    spellings = (name for term in terms if term.share >= 0.5 for name in (term.name, *reversed(term.name.split())))
    return next((features[key] for name in spellings if (key := term_key(name)[0]) in features), None)


def features_by_key(keywords: Sequence[Keyword]) -> dict[int, str]:
    return {term_key(variant)[0]: keyword.term for keyword in keywords for variant in keyword.variants}


def _stands_for(phrase: Companion, word: Companion) -> bool:
    parts = [term_key(part) for part in phrase.name.split()]
    return len(parts) > 1 and term_key(word.name) in parts and phrase.share >= 0.8 * word.share
