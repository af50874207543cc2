"""Bluesky: the events of Jetstream, and the post views that its search and feeds return."""

from collections.abc import Collection, Iterator

from facetwatch.posts.networks.post import Json, NetworkPost, child

COLLECTION = "app.bsky.feed.post"


def recognises(keys: Collection[str]) -> bool:
    return ("did" in keys and "time_us" in keys) or ("uri" in keys and "cid" in keys and "record" in keys)


def parse(event: Json) -> Iterator[NetworkPost]:
    commit = child(event, "commit")
    if "uri" in event:
        did, _, key = event["uri"].removeprefix("at://").split("/")
        yield from _post(did, key, event["record"], event.get("indexedAt"))
    elif commit.get("collection") != COLLECTION:
        return
    elif commit["operation"] == "delete":
        yield NetworkPost(post_id(event["did"], commit["rkey"]), created_at=event["time_us"], deleted=True)
    else:
        yield from _post(event["did"], commit["rkey"], commit["record"], event["time_us"])


def post_id(did: str, key: str) -> str:
    return f"at://{did}/{COLLECTION}/{key}"


def _post(did: str, key: str, record: Json, seen_at: str | int | None) -> Iterator[NetworkPost]:
    """The time is the server's: `createdAt` is whatever the author's app says."""
    if record.get("text"):
        link = f"https://bsky.app/profile/{did}/post/{key}"
        yield NetworkPost(post_id(did, key), _with_whole_links(record), seen_at, did, link, source=record)


def _with_whole_links(record: Json) -> str:
    """Apps shorten a link to "example.com/battery-re...", which would pass for words."""
    text: str = record["text"]
    if not record.get("facets"):
        return text
    encoded, done, pieces = text.encode(), 0, []
    for facet in sorted(record["facets"], key=lambda facet: facet["index"]["byteStart"]):
        start, end = facet["index"]["byteStart"], facet["index"]["byteEnd"]
        uri = next((feature["uri"].encode() for feature in facet["features"] if "uri" in feature), b"")
        if uri and start >= done and b"." in (shown := encoded[start:end].removesuffix(b"...")) and shown in uri:
            pieces += [encoded[done:start], uri]
            done = end
    return b"".join([*pieces, encoded[done:]]).decode(errors="replace")
