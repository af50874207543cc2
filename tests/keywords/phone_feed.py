"""A generated feed about an invented phone, from model-written wordings that are not among the training examples."""

from random import Random

import polars as pl

from facetwatch.config import Product

PIPIT = Product(name="Pipit")
FEATURES = ["battery", "screen", "camera", "speaker", "keyboard", "bluetooth", "wifi", "fingerprint reader", "charger"]
FAULTS = [
    "the {} on my Pipit stopped working",
    "my Pipit's {} has been awful since the weekend",
    "anyone else having trouble with the {} on the Pipit?",
    "so fed up with the {} on this Pipit, it is useless",
    "Pipit please fix the {}, it fails every single day",
]
PRAISE = [
    "the {} on the new Pipit is excellent",
    "really impressed by the Pipit {} so far",
    "I love the {} on my Pipit, it works so well",
    "how do I adjust the {} on a Pipit?",
]
CHATTER = [
    "just ordered a Pipit for my {person}",
    "my {person} wants a Pipit for Christmas",
    "left my Pipit at the {place} again",
    "long queue outside the Pipit store by the {place}",
    "Pipit shares rose after the earnings call, says my {person}",
    "win a free Pipit! follow and tag your {person} #giveaway",
    "Pipit or {rival}? my {person} cannot decide",
    "saw someone with a Pipit at the {place}",
    "{rival} sues Pipit over patents",
]
FILLS = {
    "person": ["sister", "dad", "neighbour", "boss", "cousin", "roommate"],
    "place": ["station", "library", "gym", "airport", "cafe", "beach"],
    "rival": ["Samsung", "Nokia", "Motorola", "Huawei"],
}
OPENINGS = ["", "", "", "ok so", "honestly", "well,", "hmm", "yep", "right,"]
ENDINGS = ["", "", "", "lol", "tbh", "today", "!!", "#Pipit", "https://example.com/a", "..."]


def about(feature, count, seed=0):
    rng = Random(f"{feature} {seed}")
    return [_dressed(rng.choice(FAULTS + PRAISE).format(feature), rng) for _ in range(count)]


def chatter(count, seed=0):
    rng = Random(seed)
    fills = ({slot: rng.choice(words) for slot, words in FILLS.items()} for _ in range(count))
    return [_dressed(rng.choice(CHATTER).format(**fill), rng) for fill in fills]


def feed(*extra, seed=0):
    """Twelve posts on each feature, twice as many on none, and the extra posts, shuffled."""
    posts = [post for feature in FEATURES for post in about(feature, 12, seed)]
    posts += [*chatter(2 * len(posts), seed), *extra]
    Random(seed).shuffle(posts)
    return pl.Series(posts)


def _dressed(text, rng):
    return f"{rng.choice(OPENINGS)} {text} {rng.choice(ENDINGS)}".strip()
