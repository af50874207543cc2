"""Model-written lists of English words, which stand in for a part-of-speech tagger."""

from functools import cache

import numpy as np

from facetwatch.arrays import Bools, Keys, distinct
from facetwatch.text import tokenize

_LIGHT_VERBS = """
go goes went gone come came make made take took taken give gave given put keep kept say said tell told ask know knew
known think thought see saw seen look seem want need try use find found feel felt mean meant believe guess hope wish
like happen become became bring brought include allow provide show shown consider expect notice realize realise suppose
mention understand wonder decide appear cause able unable based according regarding due
"""
_VAGUE = """
thing stuff way kind sort bit bunch part people person guy folks man fact reason point idea example rest whole entire
different certain various several multiple possible sure actual particular specific overall little own
new old next previous current recent early soon later ago today tonight yesterday tomorrow time day week month year
moment first second third two three four five six seven eight nine ten half couple back away far right well down
monday tuesday wednesday thursday friday saturday sunday
"""
_ASIDES = """
actually basically literally honestly seriously definitely absolutely totally completely simply probably apparently
obviously especially finally currently recently usually sometimes hopefully unfortunately extremely highly exactly
pretty super kinda somehow somewhere anywhere everywhere otherwise plus once twice everytime kindly
hi hello hey dear thanks thank thx sorry lol lmao haha omg wow ugh tbh ngl imo btw damn sir
"""
_VERDICTS = """
good great nice fine best better bad worse worst awesome amazing excellent wonderful fantastic perfect cool love hate
terrible horrible awful ridiculous annoying frustrating disappointing happy glad problem issue
"""

# Words that fit any subject, and so tell a reader nothing about one.
FILLER = _LIGHT_VERBS + _VAGUE + _ASIDES + _VERDICTS
# Words that a document uses to speak of itself.
SIGNPOSTS = """
paper article chapter section page figure fig author journal vol pp doi et al
describe present propose discuss introduce demonstrate suggest obtain result
"""
BEFORE_A_NOUN = "a an the this these its their our my your of for in on with by"
BEFORE_A_VERB = "i we you they to can may will must should would could which"
AFTER_A_VERB = "a an the this these its their our my your how"
NEGATIONS = "no not never can't cannot won't doesn't don't isn't didn't couldn't"
PARTICLES = "in out up off on down"


def is_listed(keys: Keys, words: str) -> Bools:
    """Which of these keys belong to a word of the list, in any inflection."""
    listed = _keys(words)
    found: Bools = listed[np.searchsorted(listed[:-1], keys)] == keys
    return found


@cache
def _keys(words: str) -> Keys:
    return distinct(tokenize(words.split()).key)
