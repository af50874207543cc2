"""Keep reading a feed, whatever happens to the connection, on a thread that Kafka's pace does not hold up."""

import logging
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from facetwatch_services.collector.feed import Cause, DroppedError, Feed, Message
from facetwatch_services.collector.metrics import DROPS

log = logging.getLogger(__name__)

_STEADY_S = 30  # A connection that lasts this long wipes the record of failures.
_QUEUE_MESSAGES = 20_000
_BATCH_MESSAGES = 5_000
_TURN_S = 0.1


def reconnecting(feed: Feed, cursor: str | None, wait: Callable[[float], bool]) -> Generator[Message | None]:
    """The feed's messages over any number of connections, with None for each drop. Ends when `wait` returns True."""
    failures: Counter[Cause] = Counter()
    while True:
        up_since = None
        try:
            with closing(feed.listen(cursor)) as messages:
                for message in messages:
                    if up_since is None:
                        up_since = time.monotonic()
                        log.info("Reading %s.", feed.name)
                    cursor = message.cursor or cursor
                    yield message
        except DroppedError as drop:
            if up_since is not None and time.monotonic() - up_since > _STEADY_S:
                failures.clear()
            failures[drop.cause] += 1
            pause_s = max(feed.pause_s(drop.cause, failures[drop.cause]), drop.wait_s)
            DROPS.labels(feed.name, drop.cause).inc()
            log.warning("Trying %s again in %g s: %s", feed.name, round(pause_s, 2), drop)
            yield None
            if wait(pause_s):
                return


class Reader:
    """While the queue is full the feed goes unread. If it hangs up for that, reading resumes from the cursor."""

    def __init__(self, feed: Feed, cursor: str | None) -> None:
        self.connected = False
        self._queue: queue.Queue[Message] = queue.Queue(_QUEUE_MESSAGES)
        self._closed = threading.Event()
        self._error: Exception | None = None
        # A daemon, since it may be inside a read that only the feed's next keep-alive ends.
        threading.Thread(target=self._read, args=(feed, cursor), name=feed.name, daemon=True).start()

    def take(self, within_s: float) -> list[Message]:
        """What arrives in that time. The error that ended the reading is raised after the messages before it."""
        error, deadline = self._error, time.monotonic() + within_s
        messages: list[Message] = []
        with suppress(queue.Empty):
            while len(messages) < _BATCH_MESSAGES:
                messages.append(self._queue.get(timeout=max(deadline - time.monotonic(), 0)))
        if error and not messages:
            raise error
        return messages

    def close(self) -> None:
        self._closed.set()

    def _read(self, feed: Feed, cursor: str | None) -> None:
        try:
            with closing(reconnecting(feed, cursor, self._closed.wait)) as messages:
                for message in messages:
                    self.connected = message is not None
                    while message and not self._closed.is_set() and not self._offer(message):
                        pass
                    if self._closed.is_set():
                        return
        except Exception as error:
            self.connected, self._error = False, error

    def _offer(self, message: Message) -> bool:
        with suppress(queue.Full):
            self._queue.put(message, timeout=_TURN_S)
            return True
        return False
