"""Words that show a post to be about some feature without saying which. They can tag a post, but make no keyword."""

import numpy as np

from facetwatch.arrays import Bools, Keys
from facetwatch.keywords.lookup import keys_of

_VAGUE = """
feature function functionality option capability ability aspect attribute characteristic element component part
thing stuff item detail area issue problem bug flaw defect drawback benefit advantage improvement experience
use work operate perform run provide offer include add improve change fix adjust
"""


def is_vague(keys: Keys) -> Bools:
    """A phrase with such a word is not vague: "zoom function"."""
    return np.isin(keys, keys_of(_VAGUE.split()))
