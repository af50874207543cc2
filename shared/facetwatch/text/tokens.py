"""The batch tokeniser.

People reuse a small stock of space-separated chunks ("the", "battery,", "#BatteryLife"). Each distinct chunk is taken
apart once, carefully, and a batch is then only split at its spaces and looked up.
"""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from facetwatch.arrays import Bools, Ints, Keys, join_keys, ranges
from facetwatch.text.numbering import Numbering
from facetwatch.text.replies import own_words
from facetwatch.text.words import HANDLE, LINK, Kind, classify, split_piece

MOST_CHUNKS = 400_000  # Past this the stock is forgotten, so that a growing vocabulary cannot grow memory.

LINK_PATTERN = r"(?:[hH][tT][tT][pP][sS]?://|www\.|pic\.twitter\.com/)\S+"
# A masked contact detail stands for a person too, and says nothing of the phone.
_HANDLE_PATTERN = r"@[A-Za-z0-9_]+(?:[.@-][A-Za-z0-9_]+)*|\[(?:phone|email|card)\]"
_UNSEEN_PATTERN = "[\u00ad\u2060\ufeff]"  # A soft hyphen or a joiner, inside a word.
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space between words, nor Korean before its endings. Each of
# their letters is taken for a word, so that a term is found wherever its letters are.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f]"
)
_SPACE_NOT_WRITTEN = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")
_LETTERS = rf"[\p{{L}}\p{{N}}--{_UNSPACED}][\p{{L}}\p{{N}}\p{{M}}--{_UNSPACED}]*"
_PIECE_PATTERN = "|".join(
    [
        rf"\d+(?:[.,]\d+)+[\p{{L}}--{_UNSPACED}]*",
        rf"#?{_LETTERS}(?:['’-]{_LETTERS})*",
        rf"[\p{{L}}&&{_UNSPACED}]\p{{M}}*",
        r"[^\s\p{M}\p{Cf}]|\n",
    ]
)


@dataclass(frozen=True)
class Tokens:
    """Every token of a batch, in reading order, as parallel arrays. Punctuation is kept: it is what ends a phrase."""

    posts: int
    post: Ints
    key: Keys
    kind: NDArray[np.uint8]
    form: Ints
    forms: Sequence[str]  # `forms[form[i]]` is token i as it was written.

    @cached_property
    def is_word(self) -> Bools:
        return self.kind <= Kind.STOP

    @cached_property
    def joins_next(self) -> Bools:
        """Whether the next token is a word that was written right after this word."""
        joins = np.zeros(len(self.post), bool)
        joins[:-1] = self.is_word[:-1] & self.is_word[1:] & (self.post[:-1] == self.post[1:])
        return joins

    def runs(self, words: int) -> tuple[Ints, Keys]:
        """The first token and the key of every unbroken run of that many words, stop words included."""
        start = np.flatnonzero(self.is_word)
        key = self.key[start]
        for step in range(words - 1):
            goes_on = self.joins_next[start + step]
            start = start[goes_on]
            key = join_keys(key[goes_on], self.key[start + step + 1])
        return start, key

    def written(self, start: int, words: int = 1) -> str:
        spaced = " ".join(self.forms[form] for form in self.form[start : start + words].tolist())
        return spaced if spaced.isascii() else _SPACE_NOT_WRITTEN.sub("", spaced)


def tokenize(texts: pl.Series | Sequence[str]) -> Tokens:
    """Split decoded texts into tokens.

    >>> tokens = tokenize(["@shop #BatteryLife isn't great🙁 https://example.com/a"])
    >>> [tokens.written(i) for i in np.flatnonzero(tokens.kind <= Kind.MARK)]
    ['#', 'Battery', 'Life', "isn't", 'great', '🙁']
    """
    if len(_local.stock) > MOST_CHUNKS:
        _local.stock = _Stock()
    try:
        return _local.stock.tokenize(pl.Series(texts, dtype=pl.String))
    except BaseException:  # Such as Ctrl-C in a notebook. Chunks may be numbered and not yet taken apart.
        _local.stock = _Stock()
        raise


class _Stock:
    """The chunks seen so far, each as a slice of `_form`."""

    def __init__(self) -> None:
        self._chunks = Numbering()
        self._start = np.empty(0, np.int64)
        self._length = np.empty(0, np.int64)
        self._form = np.empty(0, np.int64)
        self._forms: list[str] = []
        self._index: dict[str, int] = {}
        self._key = np.empty(0, np.uint64)
        self._kind = np.empty(0, np.uint8)

    def __len__(self) -> int:
        return max(len(self._start), len(self._form) // 4)

    def tokenize(self, texts: pl.Series) -> Tokens:
        texts = own_words(texts)
        split = texts.str.replace_all(LINK_PATTERN, LINK).str.replace_all(_HANDLE_PATTERN, HANDLE).str.split(" ")
        chunk, new = self._chunks.number(split.explode(empty_as_null=False))
        if len(new):
            self._learn(new)
        length = self._length.take(chunk)
        form = self._form.take(ranges(self._start.take(chunk), length))
        post = np.repeat(np.repeat(np.arange(len(texts)), split.list.len().to_numpy()), length)
        return Tokens(len(texts), post, self._key.take(form), self._kind.take(form), form, self._forms)

    def _learn(self, chunks: pl.Series) -> None:
        pieces = chunks.str.replace_all(_UNSEEN_PATTERN, "").str.extract_all(_PIECE_PATTERN).to_list()
        words = [[word for piece in chunk_pieces for word in split_piece(piece)] for chunk_pieces in pieces]
        self._add_forms([word for word in dict.fromkeys(w for ws in words for w in ws) if word not in self._index])
        length = np.fromiter(map(len, words), np.int64)
        self._start = np.append(self._start, len(self._form) + np.cumsum(length) - length)
        self._length = np.append(self._length, length)
        self._form = np.append(self._form, np.fromiter((self._index[w] for ws in words for w in ws), np.int64))

    def _add_forms(self, forms: list[str]) -> None:
        self._index.update(zip(forms, range(len(self._forms), len(self._forms) + len(forms)), strict=True))
        self._forms += forms
        classes = list(map(classify, forms))
        self._kind = np.append(self._kind, np.array([kind for kind, _ in classes], np.uint8))
        self._key = np.append(self._key, np.array([key for _, key in classes], np.uint64))


class _Local(threading.local):
    def __init__(self) -> None:
        self.stock = _Stock()


_local = _Local()
