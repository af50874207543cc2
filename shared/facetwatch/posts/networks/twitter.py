"""Twitter's API v1.1, which older archives hold."""

from collections.abc import Collection, Iterator

from facetwatch.posts.cells import to_string
from facetwatch.posts.markup import decode_entities
from facetwatch.posts.networks.post import Json, NetworkPost, child

_NOTICES = {"delete", "limit", "warning", "disconnect", "scrub_geo", "status_withheld", "user_withheld"}


def recognises(keys: Collection[str]) -> bool:
    if len(keys) == 1:
        return not _NOTICES.isdisjoint(keys)
    nested = "user" in keys or "retweeted_status" in keys or "extended_tweet" in keys
    return nested and "id_str" in keys and ("text" in keys or "full_text" in keys)


def parse(record: Json) -> Iterator[NetworkPost]:
    if gone := child(child(record, "delete"), "status"):
        yield NetworkPost(_id(gone), created_at=record["delete"].get("timestamp_ms"), deleted=True)
    elif len(record) > 1:
        original = child(record, "retweeted_status")
        handle = to_string(record.get("user"))
        yield NetworkPost(
            id=_id(record),
            text=decode_entities(_whole_text(original or record)),
            created_at=record.get("created_at"),
            author=handle,
            link=status_link(handle, _id(record)),
            repost=bool(original),
            source=record,
        )


def status_link(handle: str | None, post_id: str) -> str:
    return f"https://x.com/{handle or 'i'}/status/{post_id}"


def _id(tweet: Json) -> str:
    return str(tweet.get("id_str") or tweet["id"])


def _whole_text(tweet: Json) -> str:
    text: str = child(tweet, "extended_tweet").get("full_text") or tweet.get("full_text") or tweet["text"]
    return text
