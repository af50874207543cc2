"""Find the minutes at which a term's share broke from its baseline. Each test looks only backwards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from facetwatch.arrays import Ints, Keys, unpack
from facetwatch.config.incidents import IncidentSettings
from facetwatch.counts.tally import Tally, Total
from facetwatch.minutes import DAY
from facetwatch.trends.shares import BASELINE_MINUTES, Baseline, baseline_before

WINDOWS_MINUTES = (DAY, 360, 120, 30, 10, 3)
SLOW_DAY_POSTS = 500  # A busier feed has enough posts in six hours, and over a day its topics drift.
WATCH_MINUTES = 360
LEAST_LIFT = 3  # A change may be certain and still too small to be news.
LEAST_BASELINE_POSTS = 100
# About how many independent chances a minute of posts has to look like a burst.
CHANCES_PER_MINUTE = 1000
WATCH_SURPRISE = 1.3  # One chance in twenty: enough to pass over a watched word that this feed uses all the time.


class Burst(NamedTuple):
    end: int  # The minute after the window's last.
    surprise: float
    key: int
    minutes: int
    mentions: int
    posts: int
    watched: bool

    @property
    def start(self) -> int:
        return self.end - self.minutes


def alarm_surprise(settings: IncidentSettings) -> float:
    """The surprise that a steady feed reaches by chance as often as the settings allow."""
    return float(np.log10(365 * DAY * CHANCES_PER_MINUTE / settings.chance_alarms_per_year))


def find_bursts(terms: Tally, start: int, end: int, least_surprise: float, least_mentions: int) -> list[Burst]:
    """Test each term at each minute from `start` to `end` in which it was mentioned."""
    ends = terms.minutes_of(Total.COUNTED) + 1
    ends = ends[(ends > start) & (ends <= end)]
    entry = np.flatnonzero((terms.minutes >= start) & (terms.minutes < end))
    entry = entry[np.searchsorted(entry, terms.first_term) :]
    bursts: list[Burst] = []
    for minutes in WINDOWS_MINUTES:
        posts = terms.count(Total.COUNTED, ends - minutes, ends)
        earlier_posts = terms.count(Total.COUNTED, ends - minutes - BASELINE_MINUTES, ends - minutes)
        testable = (earlier_posts >= LEAST_BASELINE_POSTS) & ((minutes < DAY) | (posts < SLOW_DAY_POSTS))
        if not testable.any():
            continue
        # Windows get shorter, so a term with too few mentions for this one is out of them all.
        mentions = terms.count_back(entry, minutes)
        entry, mentions = entry[mentions >= least_mentions], mentions[mentions >= least_mentions]
        key, minute = unpack(terms.packed[entry])
        at = np.searchsorted(ends, minute + 1)
        earlier = terms.count_back(entry, minutes + BASELINE_MINUTES) - mentions
        expected = posts[at] * Baseline(earlier.astype(float), earlier_posts[at].astype(float)).share
        # The exact test is slow, and few pass this rough one, which only ever overrates a surprise.
        hopeful = testable[at] & (mentions >= LEAST_LIFT * expected)
        hopeful &= mentions * np.log10(mentions / expected) >= least_surprise
        bursts += _test(terms, key[hopeful], minute[hopeful] + 1, minutes, least_surprise)
    return bursts


def find_watched(terms: Tally, start: int, end: int, keys: Sequence[int]) -> list[Burst]:
    """Watched terms need no history and little surprise."""
    bursts = []
    for key in keys:
        until = terms.minutes_of(key) + 1
        until = until[(until > start) & (until <= end)]
        bursts += _test(terms, np.full(len(until), key, np.uint64), until, WATCH_MINUTES, WATCH_SURPRISE, watched=True)
    return bursts


def _test(terms: Tally, key: Keys, until: Ints, minutes: int, least: float, watched: bool = False) -> list[Burst]:
    mentions, posts = (terms.count(counted, until - minutes, until) for counted in (key, Total.COUNTED))
    baseline = baseline_before(terms, key, until - minutes)
    surprise = (baseline.presumed_rare(posts) if watched else baseline).surprise(mentions, posts)
    lifted = watched | (mentions >= LEAST_LIFT * posts * baseline.share)
    return [
        Burst(int(until[i]), float(surprise[i]), int(key[i]), minutes, int(mentions[i]), int(posts[i]), watched)
        for i in np.flatnonzero((surprise >= least) & lifted)
    ]
