"""Cuts texts into sentences, each a verbatim stretch of its text."""

from collections.abc import Sequence

import polars as pl

from facetwatch.text.replies import own_words
from facetwatch.text.terms import mentions
from facetwatch.text.tokens import tokenize

SHORT_POST_CHARS = 280

_ABBREVIATION = r"(?i-u:\b(?:e\.g|i\.e|[ap]\.m|u\.s|mrs?|dr|st|vs|approx|fig|et al)\.)"
_CLOSERS = r"""["'”’)\]]*"""
_INSIDE_A_WORD = rf"""[.!?]+{_CLOSERS}[^\s.!?"'”’)\]]"""  # "3.5", "example.com/?q"
_SENTENCE = rf"(?:{_ABBREVIATION}|[^\n.!?。！？।]|{_INSIDE_A_WORD})+[.!?。！？।]*{_CLOSERS}"


def split_sentences(texts: pl.Series | Sequence[str]) -> pl.DataFrame:
    """A row for each sentence, in reading order: its `text`, and `post`, the index of the text it came from.

    >>> split_sentences(["It lasts 3.5 hours, e.g. on video. Why?!", "", "Fine"]).rows()
    [(0, 'It lasts 3.5 hours, e.g. on video.'), (0, 'Why?!'), (2, 'Fine')]
    """
    return (
        pl.DataFrame({"text": own_words(pl.Series(texts, dtype=pl.String)).str.extract_all(_SENTENCE)})
        .with_row_index("post")
        .explode("text", empty_as_null=False)
        .select(pl.col("post").cast(pl.Int64), pl.col("text").str.strip_chars())
        .filter(pl.col("text") != "")
    )


def passage(text: str, terms: Sequence[str]) -> str:
    """A short post whole, and of a long one the sentences that hold these terms: a letter's greetings say nothing.

    >>> passage("Dear team, I hope that you are well. " * 8 + "It will not sync. Regards, Jo", ["syncing"])
    'It will not sync.'
    """
    if len(text) <= SHORT_POST_CHARS or not terms:
        return text
    sentences = split_sentences([text])["text"]
    return " ".join(sentences.filter(mentions(tokenize(sentences), terms))) or text
