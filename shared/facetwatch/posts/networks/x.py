"""X's API v2: a line of a stream, a page of results, or one post with its expansions folded in, as twarc writes."""

from collections.abc import Collection, Iterator

from facetwatch.posts.markup import decode_entities
from facetwatch.posts.networks.post import MALFORMED, Json, NetworkPost, child
from facetwatch.posts.networks.twitter import status_link

_ENVELOPE = {"data", "includes", "errors", "meta", "matching_rules", "__twarc"}
_POST_KEYS = {
    *("edit_history_tweet_ids", "referenced_tweets", "note_tweet", "public_metrics", "__twarc"),
    *("edit_history_post_ids", "referenced_posts", "note_post"),  # The names in X's OpenAPI file.
}


def recognises(keys: Collection[str]) -> bool:
    return _is_post(keys) or (bool(keys) and _ENVELOPE.issuperset(keys))


def is_envelope_of_others(record: Json) -> bool:
    """Many APIs answer with {"data": ...}, so what is inside has to look like X's as well."""
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    if not first or "includes" in record or "matching_rules" in record:
        return False
    return not (isinstance(first, dict) and (_is_post(first) or {"id", "text", "author_id"} <= first.keys()))


def parse(record: Json) -> Iterator[NetworkPost]:
    data = record if "text" in record else record.get("data") or []
    includes = child(record, "includes")
    handles = {user.get("id"): user.get("username") for user in includes.get("users") or ()}
    included = {post.get("id"): post for post in includes.get("tweets") or includes.get("posts") or ()}
    fault = None
    for post in data if isinstance(data, list) else [data]:
        try:
            yield _post(post, handles, included)
        except MALFORMED as error:
            fault = error  # The rest of the page is still good.
    if fault:
        raise fault


def _post(post: Json, handles: Json, included: Json) -> NetworkPost:
    references = post.get("referenced_tweets") or post.get("referenced_posts") or ()
    original: Json = next((other for other in references if other.get("type") in ("retweeted", "reposted")), {})
    author_id = post.get("author_id") or ""
    handle = child(post, "author").get("username") or handles.get(author_id)
    return NetworkPost(
        id=str(post["id"]),
        text=decode_entities(_whole_text(included.get(original.get("id", ""), original)) or _whole_text(post)),
        created_at=post.get("created_at"),
        author=handle or (author_id and f"x_{author_id}"),
        link=status_link(handle, post["id"]),
        repost=bool(original),
        source=post,
    )


def _is_post(keys: Collection[str]) -> bool:
    return "id" in keys and "text" in keys and not _POST_KEYS.isdisjoint(keys)


def _whole_text(post: Json) -> str:
    return (child(post, "note_tweet") or child(post, "note_post") or post).get("text") or ""
