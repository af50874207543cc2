"""A post as the encoder is given it."""

import numpy as np

from facetwatch.arrays import Bools, Ints
from facetwatch.text import Kind, Tokens, tokenize
from facetwatch.text.words import HANDLE, LINK

NAME = "product"  # Stands in for the product's names, which may be ordinary words: "Signal", "Switch", "Threads".
_STAND_INS = {LINK: "http", HANDLE: "@"}


class Wording:
    """Leaves out what says nothing of the subject: hash signs, "RT", and the handles that a reply starts with."""

    def __init__(self, tokens: Tokens, named: Bools) -> None:
        self._tokens, self._named = tokens, named
        self._bounds = np.searchsorted(tokens.post, np.arange(tokens.posts + 1))
        hash_sign, retweet, colon, dot = tokenize(["# RT : ."]).key
        self._noise = (tokens.key == hash_sign) | (tokens.key == retweet)
        self._address = self._noise | (tokens.kind == Kind.HANDLE) | (tokens.key == colon) | (tokens.key == dot)

    def span(self, post: int) -> slice:
        return slice(self._bounds[post], self._bounds[post + 1])

    def words(self, post: int) -> tuple[list[str], Ints]:
        """The words, and the place of each among the post's tokens."""
        span = self.span(post)
        named = self._named[span]
        skipped = self._noise[span] | np.logical_and.accumulate(self._address[span])
        skipped[1:] |= named[1:] & named[:-1]
        places = np.flatnonzero(~skipped)
        forms = map(self._tokens.forms.__getitem__, self._tokens.form[span][places].tolist())
        words = [_STAND_INS.get(form, form).replace("’", "'") for form in forms]
        return [NAME if is_name else word for word, is_name in zip(words, named[places], strict=True)], places
