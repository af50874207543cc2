"""What changed between two models, in words."""

from datetime import datetime

from facetwatch.keywords.model import Model
from facetwatch.records import KeywordChange


def changes(old: Model | None, new: Model, at: datetime) -> list[KeywordChange]:
    before = {keyword.term for keyword in old.keywords} if old else set()
    after = {keyword.term for keyword in new.keywords}
    return [
        KeywordChange(term=t, change="added", reason="read as a feature", at=at) for t in sorted(after - before)
    ] + [KeywordChange(term=t, change="removed", reason="no longer read as one", at=at) for t in sorted(before - after)]
