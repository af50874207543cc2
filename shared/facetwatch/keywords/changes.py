"""What changed between two models, and why."""

from datetime import datetime

from facetwatch.keywords.lookup import keys_of
from facetwatch.keywords.model import Model
from facetwatch.records import Keyword, KeywordChange
from facetwatch.text import term_key

_GIVEN = {"pin": "pinned", "seed": "a seed"}


def changes(old: Model | None, new: Model, at: datetime) -> list[KeywordChange]:
    before = old.keywords if old else []
    old_names, new_names = ({keyword.term for keyword in keywords} for keywords in (before, new.keywords))
    gone = [keyword for keyword in before if keyword.term not in new_names]
    added = [
        KeywordChange(term=keyword.term, change="added", reason=_why_added(keyword, gone), at=at)
        for keyword in new.keywords
        if keyword.term not in old_names
    ]
    return added + [KeywordChange(term=k.term, change="removed", reason=_why_removed(k, new), at=at) for k in gone]


def _why_added(keyword: Keyword, gone: list[Keyword]) -> str:
    if earlier := _same_feature(keyword, gone):
        return f"It was called “{earlier.term}”."
    if keyword.origin in _GIVEN:
        return f"It is {_GIVEN[keyword.origin]}."
    if not keyword.posts:
        return "The product's documents name it."
    return f"{keyword.posts:,} sampled posts mention it, and about {keyword.probability:.0%} of them mean a feature."


def _why_removed(keyword: Keyword, new: Model) -> str:
    if heir := _same_feature(keyword, new.keywords):
        return f"It is now listed under “{heir.term}”."
    if set(map(term_key, [keyword.term, *keyword.variants])) & set(map(term_key, new.masks)):
        return "It is blocked, or is a name of the product."
    if keyword.origin in _GIVEN:
        return f"It is no longer {_GIVEN[keyword.origin]}."
    if new.knows(keys_of(keyword.variants)).any():
        return "Its posts no longer use it as a feature of its own."
    return "Too few recent posts mention it."


def _same_feature(keyword: Keyword, others: list[Keyword]) -> Keyword | None:
    keys = set(map(term_key, keyword.variants))
    return next((other for other in others if not keys.isdisjoint(map(term_key, other.variants))), None)
