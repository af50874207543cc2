"""Words that show a post to be about some feature without saying which. They can tag a post, but make no keyword."""

import numpy as np

from facetwatch.arrays import Bools, Keys
from facetwatch.keywords.lookup import keys_of

_VAGUE = """
feature function functionality option mode system quality capability ability specs component tool
adjust enable disable activate switch toggle select view install download support
"""


def is_vague(keys: Keys) -> Bools:
    """A phrase with such a word is not vague: "dark mode", "sound quality"."""
    return np.isin(keys, keys_of(_VAGUE.split()))
