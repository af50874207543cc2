"""What the three feeds have in common: the messages they give, and the ways they fail."""

from collections.abc import Generator
from typing import Literal, NamedTuple, Protocol

FeedName = Literal["bluesky", "mastodon", "x"]
Cause = Literal["network", "server", "rate_limit", "daily_cap"]


class Message(NamedTuple):
    """One thing that a feed has said. An empty one says that the connection is up."""

    record: str | bytes | None = None  # One post, in the network's own format.
    name: str = ""  # What the feed will call that post if it deletes it. Ends with "/".
    gone: tuple[str, ...] = ()  # Every post whose name starts with one of these has been deleted.
    cursor: str | None = None  # Where to resume once this message, and all before it, are safe.


class DroppedError(Exception):
    """Retry: the feed cannot be read for now."""

    def __init__(self, cause: Cause, detail: str, wait_s: float = 0) -> None:
        super().__init__(detail)
        self.cause, self.wait_s = cause, wait_s


class Feed(Protocol):
    name: str

    def listen(self, cursor: str | None) -> Generator[Message]:
        """Connect, and give what came after the cursor. Ends only by raising DroppedError or FacetwatchError."""

    def pause_s(self, cause: Cause, failures: int) -> float:
        """How long to wait after this many failures of one cause, the present one included."""


def doubling_s(first_s: float, longest_s: float, failures: int) -> float:
    return min(first_s * 2.0 ** min(failures - 1, 20), longest_s)


def polite_pause_s(cause: Cause, failures: int) -> float:
    """For a service that publishes no back-off of its own."""
    return doubling_s(30, 300, failures) if cause == "rate_limit" else doubling_s(1, 60, failures)
