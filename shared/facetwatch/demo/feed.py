"""What happens in the demo feed, and when."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random

from facetwatch.config import Product
from facetwatch.demo.writer import Writer

PRODUCT = Product(
    name="Pipit 3",
    aliases=("Pipit", "Pipit3", "phone"),
    seeds=("battery",),
    categories={
        "Display": ("screen", "brightness"),
        "Power": ("battery", "charging", "charger"),
        "Imaging": ("camera", "photos", "video", "zoom"),
        "Sound": ("speaker", "microphone", "volume"),
        "Connectivity": ("wifi", "bluetooth", "signal", "gps"),
        "Software": ("update", "keyboard", "notifications", "wallet"),
    },
    watch=("caught fire", "swollen", "swelling", "exploded", "burning smell"),
)

FIELDS = ("firmware", "region")

USUAL_POSTS_PER_HOUR = 78
FIRMWARES = {"3.1.2": 25, "3.1.4": 50, "3.2.0": 25}
REGIONS = {"US": 38, "UK": 20, "India": 16, "Germany": 10, "Canada": 9, "Australia": 7}

# Each feature's weight in everyday talk, and how much of that talk is complaint.
_FEATURES = {
    "battery": (10, 0.45),
    "camera": (10, 0.25),
    "screen": (7, 0.30),
    "charging": (5, 0.40),
    "update": (4, 0.45),
    "speaker": (4, 0.35),
    "fingerprint": (4, 0.55),
    "bluetooth": (3, 0.65),
    "wifi": (3, 0.60),
    "signal": (3, 0.60),
    "keyboard": (3, 0.55),
    "notifications": (2, 0.60),
    "wallet": (2, 0.25),
    "storage": (2, 0.45),
}
_GOOD = "{$opening|$opening.good||} %s {$closing.good|$closing.good|$closing|}"
_BAD = "{$opening|$opening.bad||} %s {$closing.bad|$closing.bad|$closing|}"
_EVERYDAY = {
    **{_GOOD % f"${name}.good": weight * (1 - bad) for name, (weight, bad) in _FEATURES.items()},
    **{_BAD % f"${name}.bad": weight * bad for name, (weight, bad) in _FEATURES.items()},
    "$question {$closing.question|}": 4,
    "$chatter {$closing.chatter|$closing.chatter|}": 22,
    "$advert $link": 7,
    "$giveaway {$link|}": 3,
    "$shares {$link|}": 4,
    "$foreign {$emoji|#Pipit3|$link|}": 4,
    "$homonym {$closing.chatter|}": 3,
    "$contact": 0.1,
}

Post = dict[str, str]


@dataclass(frozen=True)
class _Strand:
    """One kind of talk: what is said, between which times, how often, and by whom."""

    patterns: Mapping[str, float]
    start: datetime
    end: datetime
    peak_per_hour: float
    level: Callable[[datetime], float] = lambda _: 1.0  # The part of the peak rate that holds at a time.
    firmwares: Mapping[str, float] = field(default_factory=FIRMWARES.copy)
    regions: Mapping[str, float] = field(default_factory=REGIONS.copy)
    author: str | None = None


def generate_posts(end: datetime, seed: int = 0) -> list[Post]:
    """Three days of posts up to `end`, in time order, the last two hours with a fault that is still spreading."""

    def ago(hours: float) -> datetime:
        return end - timedelta(hours=hours)

    rng = Random(seed)
    writer = Writer(rng)
    strands = [
        _everyday(ago(72), end),
        _Strand({_BAD % "$outage": 1}, ago(35), ago(34), 48, regions=REGIONS | {"UK": 400}),
        _Strand({"$flood": 1}, ago(21), ago(20.3), 70, author="user-1066"),
        _green_line(ago(2), end, lambda at: 0.3 + 0.7 * (at - ago(2)) / timedelta(hours=2)),
    ]
    posts = [post for strand in strands for post in _posts(strand, rng, writer.write)]
    storm = _Strand({writer.write("$viral"): 1}, ago(52), ago(50.5), 130)
    posts += _posts(storm, rng, lambda text: f"RT @user_2048: {text}")
    return _in_order(posts)


def more_posts(start: datetime, end: datetime, seed: int = 0) -> list[Post]:
    """The posts of a later stretch, however short, in which the fault goes on."""
    rng = Random(f"{seed} {start.timestamp()}")
    writer = Writer(rng)
    strands = [_everyday(start, end), _green_line(start, end, lambda _: 1.0)]
    return _in_order([post for strand in strands for post in _posts(strand, rng, writer.write)])


def _everyday(start: datetime, end: datetime) -> _Strand:
    def level(at: datetime) -> float:
        hour = at.timestamp() / 3600 % 24
        return (1 + 0.5 * math.cos((hour - 18) / 24 * math.tau)) / 1.5

    return _Strand(_EVERYDAY, start, end, 1.5 * USUAL_POSTS_PER_HOUR, level)


def _green_line(start: datetime, end: datetime, level: Callable[[datetime], float]) -> _Strand:
    pattern = "$line {$line.detail|$line.detail|$line.detail|} {$closing.bad||}"
    return _Strand({pattern: 1}, start, end, 70, level, firmwares=FIRMWARES | {"3.2.0": 600})


def _posts(strand: _Strand, rng: Random, write: Callable[[str], str]) -> Iterator[Post]:
    """A Poisson process at the peak rate, thinned to the strand's level."""

    def pick(weights: Mapping[str, float]) -> str:
        return rng.choices(list(weights), list(weights.values()))[0]

    at = strand.start
    while (at := at + timedelta(hours=rng.expovariate(strand.peak_per_hour))) < strand.end:
        if rng.random() < strand.level(at):
            post_id = f"{int(at.timestamp())}{rng.randrange(10**6):06}"
            yield {
                "id": post_id,
                "text": write(pick(strand.patterns)),
                "created_at": at.astimezone(UTC).isoformat(timespec="milliseconds"),
                "author": strand.author or f"user-{rng.randrange(2000, 10_000)}",
                "url": f"https://example.com/posts/{post_id}",
                "firmware": pick(strand.firmwares),
                "region": pick(strand.regions),
            }


def _in_order(posts: list[Post]) -> list[Post]:
    return sorted(posts, key=lambda post: post["created_at"])
