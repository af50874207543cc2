"""Turns the model-written wordings beside this file into posts.

A wordings file holds `[sections]` of one wording a line. `{this|that}` is a choice, and `$name` stands for a line of
that section.
"""

import re
from functools import cache
from importlib.resources import files
from random import Random

_CHOICE = re.compile(r"\{([^{}]*)\}")
_REFERENCE = re.compile(r"\$([a-z][a-z.]*[a-z])")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] ))(?!https:)[a-z]")
_TRIES = 20


@cache
def wordings() -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for name in ("features", "events", "noise", "asides"):
        for section in re.split(r"(?m)^\[", (files(__package__) / f"{name}.txt").read_text(encoding="utf-8"))[1:]:
            title, *lines = filter(None, section.splitlines())
            sections[title.removesuffix("]")] = lines
    return sections


class Writer:
    """Deals each section like a deck of cards, so that neighbouring posts do not share a wording."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._decks: dict[str, list[str]] = {}
        self._written: set[str] = set()

    def write(self, pattern: str) -> str:
        """A post to this pattern that differs from those written so far."""
        for _ in range(_TRIES):
            text = " ".join(self._expand(pattern).split())
            if text not in self._written:
                break
        self._written.add(text)
        return self._in_someones_style(text)

    def _expand(self, text: str) -> str:
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda choice: self._rng.choice(choice[1].split("|")), text)
        return _REFERENCE.sub(lambda reference: self._expand(self._deal(reference[1])), text)

    def _deal(self, section: str) -> str:
        if not self._decks.get(section):
            lines = wordings()[section]
            self._decks[section] = self._rng.sample(lines, len(lines))
        return self._decks[section].pop()

    def _in_someones_style(self, text: str) -> str:
        style = self._rng.random()
        if style < 0.15:
            return text.lower().removesuffix(".")
        text = _SENTENCE_START.sub(lambda letter: letter[0].upper(), text)
        return text.removesuffix(".") if style < 0.45 else text
