"""What a report carries in place of a server: the API's answers for the named ranges, and a bounded set of posts."""

import numpy as np
import polars as pl
from msgspec import Struct

from facetwatch.records import FacetModel, Incident
from facetwatch.report.answers import Chart, Keywords, Overview, Post, Status
from facetwatch.report.marks import marked_posts
from facetwatch.report.view import View, incident_span
from facetwatch.text import term_key, tokenize

FAIR_POSTS, FAIR_BYTES = 6000, 1_000_000
EXAMPLE_POSTS = 1500  # Of features, and as many again of incidents.
CHARTED_INCIDENTS, CHARTED_TERMS = 30, 20
LONGEST_TEXT = 1500


class Bundle(Struct, frozen=True, kw_only=True):
    status: Status
    overviews: dict[str, Overview]
    incidents: list[Incident]
    incident_charts: dict[str, Chart]
    term_charts: dict[str, dict[str, Chart]]  # By term, and then by range. Features' are in the overviews.
    facets: list[FacetModel]
    keywords: Keywords
    posts: list[Post]  # Newest first. The next two lists go with it.
    minutes: list[int]
    weights: list[float]
    inflections: list[list[str]]  # The posts' words that share a stem, since the page cannot stem.


def bundle(view: View) -> Bundle:
    status, incidents = view.status(), view.findings.incidents()
    charted = sorted(incidents, key=lambda each: (not each.resolved_at, each.severity != "info", each.authors))
    charted = charted[-CHARTED_INCIDENTS:]
    posts = _chosen_posts(view, charted)
    spans = {name: view.span(name) for name in status.ranges}
    linked = dict.fromkeys([*status.explained, *(term for each in reversed(charted) for term in each.terms[:2])])
    terms = [term for term in linked if term not in status.features and term_key(term)[1]][:CHARTED_TERMS]
    return Bundle(
        status=status,
        overviews={name: view.overview(span) for name, span in spans.items()},
        incidents=incidents,
        incident_charts={incident.id: view.incident_chart(incident) for incident in charted},
        term_charts={term: {name: view.term_chart(term, span) for name, span in spans.items()} for term in terms},
        facets=view.findings.facets(),
        keywords=view.keywords(),
        posts=marked_posts(posts, view.sample.model.keywords),
        minutes=posts["minute"].to_list(),
        weights=posts["weight"].to_list(),
        inflections=_inflections(posts["text"]),
    )


def _chosen_posts(view: View, incidents: list[Incident]) -> pl.DataFrame:
    """A fair sample, which term search counts in, and some posts of each incident and each feature."""
    text = pl.col("text")
    cut = pl.when(text.str.len_chars() > LONGEST_TEXT).then(text.str.head(LONGEST_TEXT) + "…").otherwise(text)
    posts = view.sample.posts.with_row_index("row").with_columns(text=cut)
    weighed = posts.filter(pl.col("weight") > 0)
    # Ranks are hashes, and the lowest are kept at every stage. Order by another, or busy hours would come first.
    fair = (
        weighed.sort(pl.col("rank") % (1 << 32)).head(FAIR_POSTS).filter(text.str.len_bytes().cum_sum() <= FAIR_BYTES)
    )
    scale = int(weighed["weight"].sum()) / max(int(fair["weight"].sum()), 1)

    is_fair = pl.col("row").is_in(fair["row"].implode())
    examples = pl.concat([_of_features(posts), _of_incidents(view, posts, incidents)])
    chosen = posts.filter(is_fair | pl.col("row").is_in(examples.implode()))
    return chosen.with_columns(weight=(pl.col("weight") * scale * is_fair).round(2))


def _of_features(posts: pl.DataFrame) -> pl.Series:
    """Each feature's newest post, then each one's second newest, and so on."""
    tags = posts.select("row", "features").explode("features", empty_as_null=False)
    return tags.sort(pl.int_range(pl.len()).over("features"), "row")["row"].head(EXAMPLE_POSTS)


def _of_incidents(view: View, posts: pl.DataFrame, incidents: list[Incident]) -> pl.Series:
    rows = posts["row"].clear()
    for incident in incidents:
        own = posts.filter(view.sample.holding(*incident.tracked), incident_span(incident).holds)
        rows.extend(own.bottom_k(EXAMPLE_POSTS // len(incidents), by="rank")["row"])
    return rows


def _inflections(texts: pl.Series) -> list[list[str]]:
    tokens = tokenize(texts)
    forms, first = np.unique(tokens.form[tokens.is_word], return_index=True)
    groups: dict[int, set[str]] = {}
    for form, key in zip(forms.tolist(), tokens.key[tokens.is_word][first].tolist(), strict=True):
        groups.setdefault(key, set()).add(tokens.forms[form].lower())
    return sorted(sorted(words) for words in groups.values() if len(words) > 1)
