"""Local stand-ins for Jetstream, Mastodon and X, written from each service's documentation."""

import json
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOKEN = "secret-token"


class Service:
    """Holds every event. A test adds events, and says how the next connections go wrong."""

    def __init__(self):
        self.events = []
        self.refusals = []  # (status, headers) for each of the next connections.
        self.requests = []  # (path, query)
        self.listeners = 0
        self._epoch = self._stalled_epoch = 0
        self._servers = []

    def drop(self):
        self._epoch += 1

    def stall(self):
        """Open connections stay open, and say nothing more."""
        self._stalled_epoch += 1

    def close(self):
        self.drop()
        for server in self._servers:
            server.shutdown()

    def queries(self, path):
        return [query for asked, query in self.requests if asked == path]

    def _follow(self, start):
        """Each event from `start` on, and None while there is none, until the connection is dropped."""
        epoch, stalled_epoch = self._epoch, self._stalled_epoch
        self.listeners += 1
        while epoch == self._epoch:
            if self._stalled_since(stalled_epoch):
                time.sleep(0.01)
            elif start < len(self.events):
                yield self.events[start]
                start += 1
            else:
                time.sleep(0.01)
                yield None

    def _stalled_since(self, stalled_epoch):
        return stalled_epoch != self._stalled_epoch

    def _note(self, target):
        parts = urlsplit(target)
        self.requests.append((parts.path, query := dict(parse_qsl(parts.query))))
        return parts.path, query

    def _refusal(self, headers):
        if headers.get("Authorization") != f"Bearer {TOKEN}":
            return 401, {}
        return None

    def _serve_websocket(self, handler):
        def admit(connection, request):
            self._note(request.path)
            if refusal := self._refusal(request.headers) or (self.refusals and self.refusals.pop(0)):
                response = connection.respond(refusal[0], "no")
                response.headers.update(refusal[1])
                return response
            return None

        def handle(socket):
            with suppress(ConnectionClosed):
                handler(socket)

        server = serve(handle, "127.0.0.1", 0, process_request=admit, close_timeout=0.1)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self._servers.append(server)
        return f"ws://127.0.0.1:{server.socket.getsockname()[1]}"

    def _serve_http(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path, query = service._note(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if refusal := service._refusal(self.headers):
                    answer = *refusal, {"title": "Unauthorized", "detail": self.headers.get("Authorization")}
                else:
                    answer = service.answer(path, query, json.loads(body) if body else None)
                status, headers, content = answer
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(OSError):
                    for chunk in [json.dumps(content).encode()] if isinstance(content, dict | list) else content:
                        self.wfile.write(chunk)

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self._servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"


class Jetstream(Service):
    def __init__(self):
        super().__init__()
        self.url = self._serve_websocket(self._subscribe) + "/subscribe"
        self.settings = {"bluesky": {"url": self.url}}

    def post(self, key, text, did="did:plc:ana"):
        self._commit(did, key, operation="create", record={"text": text})
        return f"at://{did}/app.bsky.feed.post/{key}"

    def delete(self, key, did="did:plc:ana"):
        self._commit(did, key, operation="delete")

    def account(self, did, **account):
        self.events.append({"did": did, "time_us": time.time_ns() // 1000, "kind": "account", "account": account})

    def _commit(self, did, key, **commit):
        commit |= {"collection": "app.bsky.feed.post", "rkey": str(key)}
        self.events.append({"did": did, "time_us": time.time_ns() // 1000, "kind": "commit", "commit": commit})

    def _refusal(self, headers):
        return None

    def _subscribe(self, socket):
        cursor = int(dict(parse_qsl(urlsplit(socket.request.path).query)).get("cursor", 2**63))
        replayed = (n for n, event in enumerate(self.events) if isinstance(event, dict) and event["time_us"] >= cursor)
        for event in self._follow(next(replayed, len(self.events))):
            if event is not None:
                socket.send(json.dumps(event) if isinstance(event, dict) else event)


class Mastodon(Service):
    def __init__(self):
        super().__init__()
        self.streaming_url = self._serve_websocket(self._subscribe)
        self.settings = {"mastodon": {"url": self._serve_http(), "token": TOKEN}}
        self.timeline_refusals = []

    def post(self, key, text, visibility="public", tag=None):
        uri = f"https://mastodon.example/statuses/{key}"
        status = {"id": str(key), "uri": uri, "content": f"<p>{text}</p>", "visibility": visibility, "tag": tag}
        self.events.append(("update", status | {"created_at": _now(), "account": {"acct": "ana"}}))
        return uri

    def delete(self, key):
        self.events.append(("delete", str(key)))

    def answer(self, path, query, _):
        if path == "/api/v2/instance":
            return 200, {}, {"configuration": {"urls": {"streaming": self.streaming_url}}}
        if self.timeline_refusals:
            return *self.timeline_refusals.pop(0), {"error": "Too many requests"}
        tag, limit = path.partition("/tag/")[2], min(int(query["limit"]), 40)
        statuses = [status for kind, status in self.events if kind == "update" and tag in ("", status["tag"])]
        if "min_id" in query:
            return 200, {}, [status for status in statuses if int(status["id"]) > int(query["min_id"])][:limit][::-1]
        return 200, {}, statuses[::-1][:limit]

    def _subscribe(self, socket):
        start, streams, stalled_epoch = len(self.events), [], self._stalled_epoch
        receive = socket.protocol.receive_data  # A stalled server is deaf to pings too.
        socket.protocol.receive_data = lambda data: self._stalled_since(stalled_epoch) or receive(data)
        for event in self._follow(start):
            with suppress(TimeoutError):
                while request := json.loads(socket.recv(0 if streams else 1)):
                    streams.append([request["stream"], *filter(None, [request.get("tag")])])
            kind, payload = event or (None, None)
            for stream in streams if kind else ():
                if kind == "error":
                    socket.send(json.dumps(payload))
                elif kind == "delete" or stream[1:] in ([], [payload["tag"]]):
                    encoded = payload if kind == "delete" else json.dumps(payload)
                    socket.send(json.dumps({"stream": stream, "event": kind, "payload": encoded}))


class X(Service):
    def __init__(self):
        super().__init__()
        self.settings = {"x": {"url": self._serve_http(), "token": TOKEN}}
        self.rules = []
        self.search_status = 200

    def post(self, key, text, replaces=()):
        post = {"id": str(key), "text": text, "author_id": "7", "created_at": _now()}
        self.events.append(post | {"edit_history_tweet_ids": [*map(str, replaces), str(key)]})
        return str(key)

    def answer(self, path, query, body):
        if path == "/2/tweets/search/stream/rules":
            return 200, {}, self._change_rules(body) if body else {"data": self.rules} if self.rules else {"meta": {}}
        if path == "/2/tweets/search/recent":
            assert 10 <= int(query["max_results"]) <= 100
            found = [post for post in self.events[::-1] if post["created_at"][:19] >= query["start_time"][:19]]
            start = int(query.get("next_token", 0))
            end = start + int(query["max_results"])
            page = {"meta": {"next_token": str(end)} if end < len(found) else {}}
            return self.search_status, {}, page | ({"data": found[start:end]} if found else {})
        if self.refusals:
            return *self.refusals.pop(0), {"title": "ConnectionException"}
        return 200, {}, self._stream(len(self.events))

    def _stream(self, start):
        for post in self._follow(start):
            line = json.dumps({"data": post, "matching_rules": []}, ensure_ascii=False).encode() if post else b""
            yield from (line[:20], line[20:] + b"\r\n")

    def _change_rules(self, change):
        if bad := [rule for rule in change.get("add", ()) if "nosuch:" in rule["value"]]:
            return {"errors": [{"value": bad[0]["value"], "title": "UnprocessableEntity"}]}
        self.rules = [rule for rule in self.rules if rule["id"] not in change.get("delete", {}).get("ids", ())]
        self.rules += [rule | {"id": str(hash(rule["value"]))} for rule in change.get("add", ())]
        return {"meta": {}}


def _now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
