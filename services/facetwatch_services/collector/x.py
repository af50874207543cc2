"""X: the filtered stream of API v2, with gaps filled by search. Every post read is billed, so a daily cap applies."""

import json
import logging
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import UTC, datetime

import httpx

from facetwatch.config import Settings
from facetwatch.errors import FacetwatchError
from facetwatch.posts.decoding import decode_json
from facetwatch.posts.networks.post import MALFORMED, Json, child
from facetwatch_services.collector.allowance import Allowance
from facetwatch_services.collector.feed import Cause, DroppedError, Message, doubling_s
from facetwatch_services.collector.metrics import GAPS
from facetwatch_services.collector.transport import RefusedError, Transport, bounded_lines, peek
from facetwatch_services.collector.x_rules import install_rules, rules_for

log = logging.getLogger(__name__)

_FIX = "Check that collect.x.token is the bearer token of an app whose plan has the filtered stream and credit left."
_OVERLAP_S = 15  # The stream delivers a post some seconds after its time, and not quite in order.
_SMALLEST_PAGE, _LARGEST_PAGE = 10, 100


class X:
    """X has no cursor of its own. Ours is the time of the last post streamed, in epoch seconds."""

    name = "x"

    def __init__(self, settings: Settings, allowance: Allowance) -> None:
        self._settings = own = settings.collect.x
        if not own.token:
            raise FacetwatchError("X needs your app's bearer token in FACETWATCH_COLLECT__X__TOKEN.")
        self._transport = Transport("X", _FIX, settings.collect.stall_s, own.token)
        self._allowance = allowance
        self._rules, self._tag, self._installed = rules_for(settings.products, own), settings.kafka.topic_prefix, False
        # Expansions are billed too, so ask only for the one that a repost needs for its whole text.
        self._query = {"tweet.fields": "created_at,author_id,note_tweet,referenced_tweets,lang"}
        self._query |= {"expansions": "referenced_tweets.id"} if own.reposts else {}

    @staticmethod
    def pause_s(cause: Cause, failures: int) -> float:
        """As X's guide to disconnections asks."""
        if cause == "network":
            return min(0.25 * failures, 16)
        return doubling_s(60, 960, failures) if cause == "rate_limit" else doubling_s(5, 320, failures)

    def listen(self, cursor: str | None) -> Generator[Message]:
        self._allowance.check()
        with self._transport.http(self._settings.url) as api:
            if not self._installed:
                install_rules(api, self._rules, self._tag)
                self._installed = True
            with api.stream("GET", "/2/tweets/search/stream", params=self._query) as stream:
                connected_at = int(time.time())
                yield Message()
                if cursor and self._settings.fill_minutes:
                    yield from self._fill(api, int(cursor) - _OVERLAP_S, connected_at)
                yield Message(cursor=str(connected_at))
                for line in bounded_lines(stream):
                    yield from self._streamed(line, connected_at)
        raise DroppedError("network", "X closed the stream")

    def _streamed(self, line: bytes, connected_at: int) -> Iterator[Message]:
        answer = peek(line)
        if post := child(answer, "data"):
            cursor = None
            with suppress(*MALFORMED):  # The readers report a bad time.
                cursor = str(max(int(datetime.fromisoformat(post["created_at"]).timestamp()), connected_at))
            yield from self._paid_for(answer, [_message(post, line, cursor)])
        elif "errors" in answer or "connection_issue" in answer:
            log.warning("X says: %s", str(answer)[:300])
        else:
            yield Message(line if line.strip() else None)  # A blank line is a keep-alive.

    def _fill(self, api: httpx.Client, since: int, now: int) -> Iterator[Message]:
        earliest = now - 60 * self._settings.fill_minutes
        start = datetime.fromtimestamp(max(since, earliest), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        if since < earliest:
            self._report_gap(
                f"only the last {self._settings.fill_minutes} minutes are fetched (collect.x.fill_minutes)"
            )
        try:
            for rule in self._rules:
                yield from self._search(api, self._query | {"query": rule, "start_time": start})
        except RefusedError as error:
            self._report_gap(str(error))

    def _search(self, api: httpx.Client, query: dict[str, str]) -> Iterator[Message]:
        while (left := self._allowance.check()) >= _SMALLEST_PAGE:
            size = str(min(left, _LARGEST_PAGE))
            page = decode_json(api.get("/2/tweets/search/recent", params=query | {"max_results": size}).content)
            posts, includes = reversed(page.get("data") or []), child(page, "includes")
            messages = [_message(post, json.dumps({"data": post, "includes": includes})) for post in posts]
            yield from self._paid_for(page, messages)
            if not (token := child(page, "meta").get("next_token")):
                return
            query = query | {"next_token": token}
        self._report_gap("today's cap leaves no room to fetch them")

    def _paid_for(self, answer: Json, messages: list[Message]) -> Iterator[Message]:
        """Posts that have been paid for are passed on, even if they exhaust the cap."""
        self._allowance.spend(len(messages) + len(child(answer, "includes").get("tweets") or ()))
        yield from messages
        self._allowance.check()

    def _report_gap(self, why: str) -> None:
        log.warning("Posts may have been missed on X: %s", why)
        GAPS.labels(self.name).inc()


def _message(post: Json, record: str | bytes, cursor: str | None = None) -> Message:
    """An edit has a new id, and takes the place of the post's earlier versions."""
    versions = post.get("edit_history_tweet_ids") or post.get("edit_history_post_ids") or []
    earlier = versions[: versions.index(post["id"])] if post.get("id") in versions else []
    return Message(record, f"{post.get('id')}/", tuple(f"{version}/" for version in earlier), cursor)
