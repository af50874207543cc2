"""The example posts and terms, and varied copies of the posts."""

import random
import re
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

import numpy as np

from facetwatch.keywords.encoder import MOST_WORDS
from facetwatch.keywords.wording import NAME, Wording
from facetwatch.text import tokenize

FOLDER = Path(__file__).parent
_LINE = re.compile(r"([FN])([C.]) (.+)")
_SPAN = re.compile(r"\[([^\]]+)\]|\{([^}]+)\}|([^\[{]+)")


class Role(Enum):
    FEATURE = 1  # The groups of _SPAN.
    NAME = 2
    PLAIN = 3


@dataclass(frozen=True)
class Post:
    kind: str  # The name of its file.
    about_feature: bool
    complaint: bool
    spans: tuple[tuple[str, Role], ...]

    @property
    def text(self) -> str:
        return " ".join(text for text, _ in self.spans)

    def roles(self) -> list[Role]:
        """The role of each token of `text`."""
        return [self.spans[span][1] for span in tokenize([text for text, _ in self.spans]).post]

    def words(self) -> tuple[list[str], list[bool]]:
        """The words that the encoder reads, and whether each is part of a feature's mention."""
        roles = self.roles()
        words, places = Wording(tokenize([self.text]), np.zeros(len(roles), bool)).words(0)
        return words[:MOST_WORDS], [roles[place] is Role.FEATURE for place in places[:MOST_WORDS]]


def read_posts() -> list[Post]:
    posts = []
    for path in sorted(FOLDER.glob("posts/*.txt")):
        for line in _lines(path):
            if not (match := _LINE.fullmatch(line)):
                raise ValueError(f"{path.name}: a line must start with F or N, then C or a dot: {line}")
            spans = tuple((span[span.lastindex or 0], Role(span.lastindex)) for span in _SPAN.finditer(match[3]))
            posts.append(Post(path.stem, match[1] == "F", match[2] == "C", spans))
    return posts


def read_terms() -> dict[str, list[str]]:
    """The terms in each list, by the list's name."""
    return {path.stem: _entries(path) for path in sorted(FOLDER.glob("terms/*.txt"))}


def read_other_senses() -> list[str]:
    return _entries(FOLDER / "other-senses.txt")


def vary(post: Post, terms: dict[str, list[str]], seed: int) -> Post:
    """A copy with other features, other names and a feed's litter, so that a judge must learn from the context."""
    rng = random.Random(f"{seed} {post.text}")
    spans = []
    for text, role in post.spans:
        if role is Role.FEATURE and rng.random() < 0.6:
            listed = rng.choice(terms[rng.choice(["features", "features", "service-features"])])
            text = rng.choice([listed, _coin(rng, terms)])
        elif role is Role.NAME:
            text = NAME if rng.random() < 0.6 else rng.choice([_coin(rng, terms), rng.choice(terms["brands"])])
        spans.append((text, role))
    for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2, 3])):
        tag = rng.choice(terms[rng.choice(["brands", "everyday", "people-and-places"])])
        litter = rng.choice(["@someone", "@someone", "https://example.com", f"#{_coin(rng, terms)}", f"#{tag}", NAME])
        spans.insert(rng.choice([0, len(spans), len(spans)]), (litter, Role.PLAIN))
    return replace(post, spans=tuple(spans))


def _coin(rng: random.Random, terms: dict[str, list[str]]) -> str:
    """A new name: the start of one word with the end of another, or bare syllables."""
    if rng.random() < 0.6:
        first, second = (word.replace(" ", "") for word in rng.sample(terms["other-words"], 2))
        return first[: rng.randint(3, 5)] + second[-rng.randint(3, 4) :]
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.choice([2, 2, 3])))
    return "".join(syllables) + rng.choice(["", "x", "n", "ly", "r"])


def _entries(path: Path) -> list[str]:
    return [entry.strip() for line in _lines(path) for entry in line.split(",") if entry.strip()]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]
