"""Posts as the page shows them, with the place of each word that caused a tag."""

import re
from collections.abc import Sequence

import msgspec
import numpy as np
import polars as pl

from facetwatch.keywords.lookup import Phrases
from facetwatch.records import Keyword
from facetwatch.report.answers import Mark, Post
from facetwatch.text import tokenize
from facetwatch.text.replies import QUOTED_PATTERN
from facetwatch.text.tokens import LINK_PATTERN

_NOT_WORDS = re.compile(rf"{QUOTED_PATTERN}|{LINK_PATTERN}|@[A-Za-z0-9_]+")


def marked_posts(rows: pl.DataFrame, keywords: Sequence[Keyword], terms: Sequence[str] = ()) -> list[Post]:
    """Mark the spellings of each post's features, and these terms wherever they are."""
    plain = rows.select("id", "text", "created_at", "link", "features", "complaint").iter_rows(named=True)
    fields = map(msgspec.json.decode, rows["fields"].fill_null("{}"))
    posts = [Post(**post, fields=own, marks=[]) for post, own in zip(plain, fields, strict=True)]
    tokens = tokenize(rows["text"])
    word = np.flatnonzero(tokens.is_word)
    written = [tokens.forms[form] for form in tokens.form[word].tolist()]
    first_word = np.searchsorted(tokens.post[word], np.arange(len(posts))).tolist()

    found: dict[int, list[tuple[int, int, str]]] = {}
    spellings = [(variant, keyword.term) for keyword in keywords for variant in keyword.variants]
    no_keyword = {name for post in posts for name in post.features} - {keyword.term for keyword in keywords}
    spellings += [(name, name) for name in sorted(no_keyword)]
    for pairs, always in (([(term, term) for term in terms], True), (spellings, False)):
        start, words, which = Phrases([spelling for spelling, _ in pairs]).find(tokens)
        matches = np.stack([tokens.post[start], np.searchsorted(word, start), words, which], axis=1)
        for post, first, length, pair in matches.tolist():
            if always or pairs[pair][1] in posts[post].features:
                found.setdefault(post, []).append((first - first_word[post], length, pairs[pair][1]))

    for post, runs in found.items():
        needed = max(first + length for first, length, _ in runs)
        places = _places(posts[post].text, written[first_word[post] : first_word[post] + needed])
        marks = posts[post].marks
        for first, length, term in sorted(runs, key=lambda run: (run[0], -run[1])):
            if not marks or places[first][0] >= marks[-1].end:
                marks.append(Mark(places[first][0], places[first + length - 1][1], term))
    return posts


def _places(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Tokens do not keep their offsets, so the words are found again, in order."""
    text, places, end = _NOT_WORDS.sub(lambda match: " " * len(match[0]), text), [], 0
    for word in words:
        start = text.find(word, end)
        start, end = (end, end) if start < 0 else (start, start + len(word))
        places.append((start, end))
    return places
