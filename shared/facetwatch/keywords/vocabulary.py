"""The terms that one learning weighs, each with its variants and its prior."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facetwatch.arrays import Bools, Floats, Ints, Keys, distinct
from facetwatch.config import Product
from facetwatch.keywords.encoder import Vectors
from facetwatch.keywords.judges import SURE, English, TermJudge, suited
from facetwatch.keywords.languages import in_ascii
from facetwatch.keywords.lookup import KeyIndex, Phrases, keys_of, outside
from facetwatch.keywords.reader import Reader
from facetwatch.keywords.sample import FEWEST_POSTS, Sample
from facetwatch.keywords.variants import find_variants
from facetwatch.keywords.wishes import given_terms, masked_terms
from facetwatch.text import Kind

MOST_WORDS, MOST_PHRASES = 1500, 400
SERVICE_SHARES = (0.4, 0.6)
PROMISING = -1.5  # A word with this prior is weighed however rare it is, and its variants are looked for.


@dataclass(frozen=True)
class Vocabulary:
    """Parallel arrays with a row for each term."""

    keys: Keys
    spellings: list[list[str]]  # Commonest first, then the variants'.
    posts: Ints
    priors: Floats  # Log-odds that the term names a feature, from the term alone.
    given: Bools
    coined: Bools  # A word that the term judge has not met, so that its prior is a guess from its spelling.
    places: Vectors
    index: KeyIndex  # Of the terms' keys and their variants' keys,
    row_of: Ints  # and the row that each of those belongs to.
    masks: list[str]  # The product's names and the blocked terms, with their variants.
    service: float  # How far the product is a service, from 0 to 1.

    def rows(self, keys: Keys) -> Ints:
        """The row of each key, or -1."""
        return np.append(self.row_of, -1)[self.index.places(keys)]

    def name(self, row: int) -> str:
        return self.spellings[row][0]


def gather_vocabulary(sample: Sample, product: Product, earlier: Sequence[str], reader: Reader) -> Vocabulary:
    """`earlier` are the names of the previous keywords. They stay in, and stay the heads of their variants."""
    given, masks = given_terms(product), masked_terms(product)
    wanted = [*given, *earlier]
    spelt = {key: _by_use(seen) for key, seen in sample.terms.spellings(_weighed(sample, masks, wanted)).items()}
    for term, key in zip(wanted, keys_of(wanted).tolist(), strict=True):
        spelt[key] = list(dict.fromkeys([term, *spelt.get(key, [])]))
    keys, names = np.array(list(spelt), np.uint64), [spellings[0] for spellings in spelt.values()]
    places = reader.place_terms(names)
    is_given = np.isin(keys, keys_of(given))
    posts = sample.index.count(keys)
    general, _, of_service = TermJudge.load().judge(places).T
    service = _service_likeness(general, of_service, posts)
    priors = np.where(is_given, SURE, suited(general, of_service, service))

    coined = ~English.load().has(keys) & (posts >= FEWEST_POSTS)
    order = np.lexsort((-posts, ~np.isin(keys, keys_of(wanted))))
    heads = {mask.lower(): -1 for mask in masks}
    heads |= {names[row].lower(): row for row in order.tolist() if priors[row] > PROMISING or coined[row]}
    variants = find_variants(list(heads), _words(sample), [name for name in names if " " in name])
    spellings = list(spelt.values())
    owner = dict(zip(spelt, range(len(spelt)), strict=True))
    for (variant, head), key in zip(variants.items(), keys_of(list(variants)).tolist(), strict=True):
        row = heads[head]
        if owner.get(key) == row or (key in spelt and is_given[owner[key]]):
            continue
        owner[key] = row
        (masks if row < 0 else spellings[row]).extend(spelt.get(key, [variant]))

    own = np.flatnonzero([owner[key] == row for row, key in enumerate(spelt)])
    renumbered = np.full(len(keys) + 1, -1)
    renumbered[own] = np.arange(len(own))
    all_keys, row_of = np.array(list(owner), np.uint64), renumbered[np.array(list(owner.values()), np.int64)]
    posts = np.bincount(row_of + 1, sample.index.count(all_keys), len(own) + 1)[1:].astype(np.int64)
    return Vocabulary(
        keys=keys[own],
        spellings=[spellings[row] for row in own],
        posts=posts,
        priors=priors[own],
        given=is_given[own],
        coined=(coined & ~is_given & np.array([" " not in name for name in names], bool))[own],
        places=places[own],
        index=KeyIndex(all_keys),
        row_of=row_of,
        masks=masks,
        service=service,
    )


def _service_likeness(general: Floats, of_service: Floats, posts: Ints) -> float:
    """From 0 to 1, by whether the feed's likely features are mostly a service's or mostly a gadget's."""
    service, gadget = posts @ ((of_service > 1) & (general < 1)), posts @ ((general > 1) & (of_service < 1))
    return float(np.interp(service / (service + gadget + 5), SERVICE_SHARES, (0, 1)))


def _weighed(sample: Sample, masks: list[str], wanted: list[str]) -> Keys:
    """The commonest words and phrases, and the promising and wanted ones. None is masked or in another script."""
    terms, tokens = sample.terms, sample.terms.tokens
    covered = Phrases(masks).cover(tokens)
    unfit = ~in_ascii(tokens) | (covered > 0) | (tokens.kind == Kind.NUMBER)
    fit = ~(unfit[terms.start] | unfit[terms.start + terms.words - 1]) & sample.english[terms.post]
    chosen = []
    for words, most, fewest in ((1, MOST_WORDS, 1), (2, MOST_PHRASES, FEWEST_POSTS)):
        keys = distinct(terms.key[fit & (terms.words == words)])
        posts = sample.index.count(keys)
        commonest = np.argsort(-posts, kind="stable")[:most]
        chosen += [keys[commonest[posts[commonest] >= fewest]], keys[English.load().prior(keys, service=1) > PROMISING]]
    free = terms.key[outside(covered, terms.start, terms.words)]
    return distinct(np.concatenate([*chosen, free[KeyIndex(keys_of(wanted)).find(free)[0]]]))


def _words(sample: Sample) -> set[str]:
    tokens = sample.terms.tokens
    forms = np.bincount(tokens.form[(tokens.kind == Kind.CONTENT) & sample.english[tokens.post]]).nonzero()[0]
    return {tokens.forms[form].lower() for form in forms.tolist()}


def _by_use(seen: Counter[str]) -> list[str]:
    """A possessive is kept only if the term is never written without it."""
    plain = [spelling for spelling in seen if not {"'", "’"} & set(spelling)] or list(seen)
    return sorted(plain, key=lambda spelling: (-seen[spelling], len(spelling), spelling))
