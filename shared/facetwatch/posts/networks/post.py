"""What every network's record is read into."""

from typing import Any, NamedTuple

Json = dict[str, Any]
MALFORMED = (LookupError, TypeError, AttributeError, ValueError)  # What reading a record of the wrong shape raises.


class NetworkPost(NamedTuple):
    id: str
    text: str = ""  # With the network's own escaping undone.
    created_at: str | int | None = None
    author: str | None = None
    link: str | None = None
    repost: bool = False
    deleted: bool = False
    source: Json | None = None  # Where the user's named fields are looked up.


def child(record: Json, key: str) -> Json:
    """The object under a key, or an empty one."""
    value = record.get(key)
    return value if isinstance(value, dict) else {}
