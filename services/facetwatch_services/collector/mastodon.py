"""Mastodon: one server's public timeline or hashtags, over a WebSocket, with gaps filled from its REST timelines."""

import json
import logging
from collections.abc import Generator, Iterator

import httpx

from facetwatch.config.feeds import FeedSettings, is_private_channel
from facetwatch.errors import FacetwatchError
from facetwatch.posts.decoding import decode_json
from facetwatch.posts.networks.post import Json
from facetwatch_services.collector.feed import Message, polite_pause_s
from facetwatch_services.collector.metrics import GAPS
from facetwatch_services.collector.transport import Transport, peek

log = logging.getLogger(__name__)

_FIX = "Check collect.mastodon.url, and that collect.mastodon.token is a user's token with the read:statuses scope."
_PAGE_POSTS = 40
_MAX_FILL_PAGES = 250  # A token may make 300 requests in five minutes.


class Mastodon:
    """The cursor is a JSON object: for each timeline, the id of the last status seen."""

    name = "mastodon"
    pause_s = staticmethod(polite_pause_s)

    def __init__(self, settings: FeedSettings) -> None:
        own = settings.mastodon
        if not (own.url and own.token):
            raise FacetwatchError(
                "Mastodon needs your server's address in collect.mastodon.url, and an access token (Preferences, "
                "Development, scope read:statuses) in FACETWATCH_COLLECT__MASTODON__TOKEN."
            )
        self.url = own.url
        self._transport = Transport("Mastodon", _FIX, settings.stall_s, own.token)
        self._streams = {f"tag/{tag}": {"stream": "hashtag", "tag": tag} for tag in own.hashtags}
        self._streams = self._streams or {"public": {"stream": "public"}}

    def listen(self, cursor: str | None) -> Generator[Message]:
        last_ids: dict[str, str] = json.loads(cursor or "{}")
        with self._transport.http(self.url) as api, self._transport.websocket(self._streaming_url(api)) as socket:
            # Subscribe before filling, so that no post falls between the two.
            for stream in self._streams.values():
                socket.send(json.dumps({"type": "subscribe"} | stream))
            for timeline in self._streams:
                yield from self._fill(api, timeline, last_ids)
            while True:  # A hashtag may be quiet for hours, so only unanswered pings show a stall.
                yield self._message(socket.recv(), last_ids)

    def _streaming_url(self, api: httpx.Client) -> str:
        url: str = decode_json(api.get("/api/v2/instance").content)["configuration"]["urls"]["streaming"]
        if not is_private_channel(url):
            raise FacetwatchError(f"{self.url} streams from {url!r}, without TLS. The token is not sent there.")
        return f"{url.rstrip('/')}/api/v1/streaming"

    def _fill(self, api: httpx.Client, timeline: str, last_ids: dict[str, str]) -> Iterator[Message]:
        def page(**query: str | int) -> list[Json]:
            return list(decode_json(api.get(f"/api/v1/timelines/{timeline}", params=query).content))

        if timeline not in last_ids:
            last_ids[timeline] = next((str(status["id"]) for status in page(limit=1)), "0")
        yield Message(cursor=json.dumps(last_ids))
        for _ in range(_MAX_FILL_PAGES):
            if not (statuses := page(min_id=last_ids[timeline], limit=_PAGE_POSTS)):
                return
            for status in reversed(statuses):
                last_ids[timeline] = str(status["id"])
                yield _post(status, json.dumps(status), last_ids)
        log.warning("Over %d posts were missed on Mastodon. The rest are skipped.", _MAX_FILL_PAGES * _PAGE_POSTS)
        GAPS.labels(self.name).inc()

    def _message(self, raw: str | bytes, last_ids: dict[str, str]) -> Message:
        match peek(raw):
            case {"error": error, **rest}:
                raise self._transport.failure(int(rest.get("status", 400)), {}, str(error))
            case {"event": "delete", "payload": status_id}:
                return Message(gone=(f"{status_id}/",))
            case {"event": "update" | "status.update" as event, "payload": str(payload), "stream": [*stream]}:
                status = peek(payload)
                if event == "update" and "id" in status:  # An edit has the id of an old post.
                    last_ids[f"tag/{stream[1].lower()}" if len(stream) > 1 else "public"] = str(status["id"])
                return _post(status, payload, last_ids)
            case {"event": _}:
                return Message()
        return Message(raw)


def _post(status: Json, record: str, last_ids: dict[str, str]) -> Message:
    public = status.get("visibility", "public") == "public"
    return Message(record if public else None, f"{status.get('id')}/", cursor=json.dumps(last_ids))
