"""HTTP and WebSocket connections, with each failure turned into a decision: try again, or stop."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

import httpx
from pydantic import SecretStr
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from facetwatch.errors import FacetwatchError
from facetwatch.posts.decoding import decode_json
from facetwatch.posts.limits import POSTS, RecordError
from facetwatch.posts.networks.post import MALFORMED
from facetwatch_services.collector.feed import DroppedError

_LONGEST_WAIT_S = 3_600


class RefusedError(FacetwatchError):
    """The service has answered that it will not do this."""


class Transport:
    """The connections to one service. `fix` is what to tell the user when it refuses them."""

    def __init__(self, service: str, fix: str, stall_s: float, token: SecretStr | None = None) -> None:
        self._service, self._fix, self._stall_s, self._token = service, fix, stall_s, token

    @contextmanager
    def http(self, base_url: str) -> Iterator[httpx.Client]:
        hooks = {"response": [self._check]}
        with (
            self._explained(),
            httpx.Client(base_url=base_url, headers=self._headers, timeout=self._stall_s, event_hooks=hooks) as client,
        ):
            yield client

    @contextmanager
    def websocket(self, url: str) -> Iterator[ClientConnection]:
        with (
            self._explained(),
            connect(
                url,
                additional_headers=self._headers,
                open_timeout=self._stall_s,
                ping_interval=self._stall_s,
                ping_timeout=self._stall_s,
                close_timeout=min(self._stall_s, 1),
                max_size=POSTS.record_bytes,
                max_queue=4_096,
            ) as socket,
        ):
            yield socket

    def failure(self, status: int, headers: Mapping[str, str], body: str) -> Exception:
        if self._token:
            body = body.replace(self._token.get_secret_value(), "***")
        said = "".join(filter(str.isprintable, " ".join(body.split())))[:300]
        detail = f"{self._service} answered {status}" + (f": {said}" if said else "")
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return DroppedError("rate_limit", detail, min(_asked_wait_s(headers), _LONGEST_WAIT_S))
        if status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT):
            return DroppedError("server", detail)
        return RefusedError(f"{detail}. {self._fix}")

    @property
    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._token.get_secret_value()}"} if self._token else {}

    def _check(self, response: httpx.Response) -> None:
        if not response.is_success:
            start = next(response.iter_bytes(), b"")
            raise self.failure(response.status_code, response.headers, start.decode(errors="replace"))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InvalidStatus as error:
            answer = error.response
            headers = {name.lower(): value for name, value in answer.headers.raw_items()}
            raise self.failure(answer.status_code, headers, answer.body.decode(errors="replace")) from None
        except (httpx.HTTPError, WebSocketException, OSError) as error:
            raise DroppedError("network", f"{self._service}: {error or type(error).__name__}") from error
        except MALFORMED as error:
            raise DroppedError("server", f"{self._service} sent an answer of the wrong shape ({error!r})") from error


def bounded_lines(response: httpx.Response) -> Iterator[bytes]:
    """Whole lines only. httpx's own reader also splits at U+2028, which posts hold, and has no limit."""
    rest = bytearray()
    for chunk in response.iter_bytes():
        rest += chunk
        if b"\n" in chunk:
            *lines, rest = rest.split(b"\n")
            yield from map(bytes, lines)
        if len(rest) > POSTS.record_bytes:
            raise DroppedError("server", f"a line of the stream is longer than {POSTS.record_mib} MiB")


def peek(message: str | bytes) -> dict[str, Any]:
    """A message as an object. Empty if it is none, which is for the readers to report."""
    with suppress(RecordError):
        if isinstance(decoded := decode_json(message), dict):
            return decoded
    return {}


def _asked_wait_s(headers: Mapping[str, str]) -> float:
    with suppress(ValueError):
        if after := headers.get("retry-after"):
            return int(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - time.time()
        if reset := headers.get("x-rate-limit-reset"):  # X: epoch seconds.
            return int(reset) - time.time()
        if reset := headers.get("x-ratelimit-reset"):  # Mastodon: ISO 8601.
            return datetime.fromisoformat(reset).timestamp() - time.time()
    return 0
