"""Who says so: three examples from an incident's posts, and which of the user's fields stand out."""

from collections import Counter

import msgspec
import numpy as np
import polars as pl

from facetwatch.records import Example, FieldLift
from facetwatch.trends.shares import Baseline

EXAMPLES = 3
_CANDIDATES = 200
_READABLE_LENGTH = 120
_MOST_LIFTS, _LEAST_FIELD_LIFT, _FIELD_SURPRISE = 5, 1.5, 3


def examples(posts: pl.DataFrame) -> list[Example]:
    """Typical posts that differ from each other, complaints and posts with links first."""
    posts = posts.unique("fingerprint", keep="first", maintain_order=True).head(_CANDIDATES)
    words = [set(text.lower().split()) for text in posts["text"]]
    usage = Counter(word for post in words for word in post)
    typical = np.array([sum(usage[word] > 1 for word in post) / (len(post) + 1) for post in words])
    length = np.log((posts["text"].str.len_chars().to_numpy() + 1) / _READABLE_LENGTH)
    merit = posts["complaint"].to_numpy() + posts["link"].is_not_null().to_numpy() + typical - 0.4 * abs(length)
    chosen: list[int] = []
    for _ in range(min(EXAMPLES, len(posts))):
        chosen.append(best := int(merit.argmax()))
        merit -= [len(post & words[best]) / (len(post | words[best]) or 1) for post in words]
        merit[best] = -np.inf
    return [Example(**post) for post in posts[chosen].select("id", "text", "created_at", "link").iter_rows(named=True)]


def over_represented(posts: pl.DataFrame, others: pl.DataFrame) -> list[FieldLift]:
    """Values that are far commoner among these posts than among the others that have the field."""
    (values, fields), (usual_values, usual_fields) = _count_fields(posts), _count_fields(others)
    lifts = []
    for (field, value), count in values.items():
        baseline = Baseline(np.array(float(usual_values[field, value])), np.array(float(usual_fields[field])))
        share, surprise = count / fields[field], float(baseline.surprise(count, fields[field]))
        if surprise >= _FIELD_SURPRISE and share >= _LEAST_FIELD_LIFT * baseline.share:
            usual = round(usual_values[field, value] / usual_fields[field], 3)
            lifts.append((surprise, FieldLift(field=field, value=value, share=round(share, 3), usual_share=usual)))
    return [lift for _, lift in sorted(lifts, key=lambda pair: (-pair[0], pair[1].value))[:_MOST_LIFTS]]


def _count_fields(posts: pl.DataFrame) -> tuple[Counter[tuple[str, str]], Counter[str]]:
    values: Counter[tuple[str, str]] = Counter()
    fields: Counter[str] = Counter()
    for encoded, count in posts["fields"].drop_nulls().value_counts().iter_rows():
        for field, value in msgspec.json.decode(encoded).items():
            if value:
                values[field, value] += count
                fields[field] += count
    return values, fields
