"""Bluesky, through Jetstream: every public post, over a WebSocket that needs no key."""

import logging
import time
from collections.abc import Generator
from urllib.parse import urlencode

from facetwatch.config.feeds import FeedSettings
from facetwatch.posts.networks.bluesky import COLLECTION
from facetwatch.posts.networks.post import child
from facetwatch_services.collector.feed import DroppedError, Message, polite_pause_s
from facetwatch_services.collector.metrics import GAPS
from facetwatch_services.collector.transport import Transport, peek

log = logging.getLogger(__name__)

_REPLAY_HOURS = 36
_REWIND_US = 5_000_000  # Jetstream's instances stamp the same event a little differently.
_MAX_EVENT_BYTES = 1_000_000
_ACCOUNT_GONE = ("deleted", "deactivated", "takendown", "suspended")


class Bluesky:
    name = "bluesky"
    pause_s = staticmethod(polite_pause_s)

    def __init__(self, settings: FeedSettings) -> None:
        self._url, self._stall_s = settings.bluesky.url, settings.stall_s
        self._transport = Transport("Bluesky", "Check collect.bluesky.url.", settings.stall_s)

    def listen(self, cursor: str | None) -> Generator[Message]:
        query = {"wantedCollections": COLLECTION, "maxMessageSizeBytes": _MAX_EVENT_BYTES}
        if cursor:
            query["cursor"] = int(cursor) - _REWIND_US
        with self._transport.websocket(f"{self._url}?{urlencode(query)}") as socket:
            if cursor and time.time() - int(cursor) / 1e6 > _REPLAY_HOURS * 3600:
                log.warning("Bluesky replays %d hours. Earlier posts of this absence are missed.", _REPLAY_HOURS)
                GAPS.labels(self.name).inc()
            yield Message()
            while True:
                try:
                    event = socket.recv(self._stall_s)
                except TimeoutError:  # The whole network is never quiet for this long.
                    raise DroppedError("network", f"Bluesky has sent nothing for {self._stall_s:g} s") from None
                yield _message(event)


def _message(raw: str | bytes) -> Message:
    event = peek(raw)
    cursor = str(time_us) if type(time_us := event.get("time_us")) is int else None
    commit, account = child(event, "commit"), child(event, "account")
    name = f"{event.get('did')}/{commit.get('rkey')}/"
    if account.get("active") is False and account.get("status") in _ACCOUNT_GONE:
        return Message(gone=(f"{event.get('did')}/",), cursor=cursor)
    if cursor and commit.get("collection") != COLLECTION:
        return Message(cursor=cursor)
    if commit.get("operation") == "delete":
        return Message(gone=(name,), cursor=cursor)
    return Message(raw, name, cursor=cursor)
