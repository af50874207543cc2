"""Mastodon: a status, alone or in an event of the streaming API."""

from collections.abc import Collection, Iterator

from facetwatch.posts.decoding import decode_json
from facetwatch.posts.markup import html_to_text
from facetwatch.posts.networks.post import Json, NetworkPost, child


def recognises(keys: Collection[str]) -> bool:
    return {"content", "account", "uri", "visibility"}.issubset(keys) or ("stream" in keys and "event" in keys)


def parse(record: Json) -> Iterator[NetworkPost]:
    if "content" in record:
        status = record
    elif record["event"] in ("update", "status.update"):
        status = decode_json(record["payload"])
    else:
        return  # A delete holds only one server's own id. The collector remembers which post that is.
    original = child(status, "reblog")
    shown = original or status
    if text := f"{shown.get('spoiler_text') or ''}\n{html_to_text(shown['content'])}".strip():
        yield NetworkPost(
            id=status["uri"],
            text=text,
            created_at=status.get("created_at"),
            author="@" + status["account"]["acct"],
            link=shown.get("url") or shown.get("uri"),
            repost=bool(original),
            source=status,
        )
