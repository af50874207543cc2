"""Model-written: words that fit any subject, and so tell a reader nothing about one. They may stand in a phrase."""

from functools import cache

from facetwatch.arrays import Keys, distinct
from facetwatch.text import tokenize

_LIGHT_VERBS = """
go goes went gone come came make made take took taken give gave given put keep kept say said tell told ask know knew known
think thought see saw seen look seem want need try use find found feel felt mean meant believe guess hope wish like
happen become became bring brought include allow provide show shown consider expect notice realize realise suppose
mention understand wonder decide able unable based following according regarding due
"""
_VAGUE = """
thing stuff way kind sort bit part people person guy folks man fact reason case point idea example rest whole entire
different certain various several multiple possible sure real actual main particular specific overall general little
new old next previous current recent early soon later ago today tonight yesterday tomorrow time day week month year moment
first second third two three four five six seven eight nine ten half couple single back away far right well
"""
_ASIDES = """
actually basically literally honestly seriously definitely absolutely totally completely simply probably apparently
obviously especially finally currently recently usually sometimes hopefully unfortunately extremely highly exactly
pretty super kinda somehow somewhere anywhere everywhere otherwise plus once twice kindly
hi hello hey dear thanks thank thx sorry lol lmao haha omg wow ugh tbh ngl imo btw damn sir
"""
_VERDICTS = """
good great nice fine best better bad worse worst awesome amazing excellent wonderful fantastic perfect cool love hate
terrible horrible awful ridiculous happy glad problem issue
"""


@cache
def filler_keys() -> Keys:
    tokens = tokenize([_LIGHT_VERBS, _VAGUE, _ASIDES, _VERDICTS])
    return distinct(tokens.key[tokens.is_word])
