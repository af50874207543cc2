"""Find the minutes at which a term's share broke from its baseline. Each test looks only backwards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from facetwatch.arrays import Floats, Ints, Keys, unpack
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import DAY
from facetwatch.trends.shares import BASELINE_POSTS, UNSEEN_MENTIONS, baseline_before, baseline_start, watch_baseline

WINDOWS_MINUTES = (DAY, 360, 120, 30, 10, 3)
SLOW_DAY_POSTS = 500  # A busier feed has enough posts in six hours, and over a day its topics drift.
WATCH_MINUTES = DAY
LEAST_LIFT = 3  # A change may be certain and still too small to be news.
LEAST_BASELINE_POSTS = 20
# About how many independent chances a minute of posts has to look like a burst.
CHANCES_PER_MINUTE = 1000
WATCH_SURPRISE = 1.3  # One chance in twenty: enough to pass over a watched word that this feed uses all the time.


class Burst(NamedTuple):
    end: int  # The minute after the window's last.
    surprise: float
    least_surprise: float
    key: int
    mentions: int
    posts: int
    minutes: int
    watched: bool

    @property
    def start(self) -> int:
        return self.end - self.minutes


def alarm_surprise(terms: Tally, ends: Ints, settings: IncidentSettings) -> Floats:
    """What a steady feed reaches by chance as often as the settings allow. A slow one has fewer chances."""
    since = terms.reach_back(Total.COUNTED, BASELINE_POSTS, ends)
    busy_share = np.clip(terms.count(Total.COUNTED, since, ends) / (ends - since), 1 / DAY, 1)
    surprise: Floats = np.log10(365 * DAY * busy_share * CHANCES_PER_MINUTE / settings.chance_alarms_per_year)
    return surprise


def find_bursts(terms: Tally, start: int, end: int, settings: IncidentSettings) -> list[Burst]:
    """Test each term at each minute from `start` to `end` in which it was mentioned."""
    ends = terms.minutes_of(Total.COUNTED) + 1
    ends = ends[(ends > start) & (ends <= end)]
    if not len(ends):
        return []
    entry = np.flatnonzero((terms.minutes >= start) & (terms.minutes < end))
    entry = entry[np.searchsorted(entry, terms.first_term) :]
    at = np.searchsorted(ends, np.arange(ends[0], ends[-1] + 1)).take(terms.minutes.take(entry) + 1 - ends[0])
    least = alarm_surprise(terms, ends, settings)
    lately = terms.count_back(entry, (ends - baseline_start(terms, ends)).take(at))
    bursts: list[Burst] = []
    for minutes in WINDOWS_MINUTES:
        posts = terms.count(Total.COUNTED, ends - minutes, ends)
        earlier_posts = terms.count(Total.COUNTED, baseline_start(terms, ends - minutes), ends - minutes)
        testable = (earlier_posts >= LEAST_BASELINE_POSTS) & ((minutes < DAY) | (posts < SLOW_DAY_POSTS))
        if not testable.any():
            continue
        # Windows get shorter, so a term with too few mentions for this one is out of them all.
        mentions = terms.count_back(entry, minutes)
        enough = np.flatnonzero(mentions >= settings.min_authors)
        entry, at, lately, mentions = (each.take(enough) for each in (entry, at, lately, mentions))
        # The exact test is slow, and few pass this rough one, which only ever overrates a surprise.
        lift = mentions / (lately - mentions + UNSEEN_MENTIONS) * (testable * (earlier_posts + 1) / posts).take(at)
        hopeful = np.flatnonzero(lift >= LEAST_LIFT)
        hopeful = hopeful[mentions[hopeful] * np.log10(lift[hopeful]) >= least[at[hopeful]]]
        key, minute = unpack(terms.packed[entry[hopeful]])
        bursts += _test(terms, key, minute + 1, minutes, least[at[hopeful]])
    return bursts


def find_watched(terms: Tally, start: int, end: int, keys: Sequence[int]) -> list[Burst]:
    """Watched terms need no history and little surprise."""
    bursts = []
    for key in keys:
        until = terms.minutes_of(key) + 1
        until = until[(until > start) & (until <= end)]
        least = np.full(len(until), WATCH_SURPRISE)
        bursts += _test(terms, np.full(len(until), key, np.uint64), until, WATCH_MINUTES, least, watched=True)
    return bursts


def _test(terms: Tally, key: Keys, until: Ints, minutes: int, least: Floats, watched: bool = False) -> list[Burst]:
    mentions, posts = (terms.count(counted, until - minutes, until) for counted in (key, Total.COUNTED))
    since = until - minutes
    baseline = watch_baseline(terms, key, since, posts) if watched else baseline_before(terms, key, since)
    surprise = baseline.surprise(mentions, posts)
    lifted = watched | (mentions >= LEAST_LIFT * posts * baseline.share)
    found = (surprise >= least) & lifted
    columns = (column[found].tolist() for column in (until, surprise, least, key, mentions, posts))
    return [Burst._make((*row, minutes, watched)) for row in zip(*columns, strict=True)]
