"""A store in a file, so that a finished analysis can answer the same questions as a live service."""

from pathlib import Path
from typing import Any

import msgspec

from facetwatch.errors import FacetwatchError
from facetwatch.store.store import Store

# For each type of key: the command that reads all of it, and the one that writes that back.
_COMMANDS: dict[bytes, tuple[tuple[Any, ...], str]] = {
    b"string": (("GET",), "SET"),
    b"hash": (("HGETALL",), "HSET"),
    b"set": (("SMEMBERS",), "SADD"),
    b"list": (("LRANGE", 0, -1), "RPUSH"),
}


class _Snapshot(msgspec.Struct):
    settings: dict[str, Any]
    keys: list[tuple[bytes, bytes, list[bytes]]]  # Name, type, contents.


def save_snapshot(store: Store, settings: dict[str, Any], path: Path) -> None:
    redis: Any = store.keys.redis
    keys = []
    for name in sorted(redis.keys()):
        kind = redis.type(name)
        command, *arguments = _COMMANDS[kind][0]
        value = redis.execute_command(command, name, *arguments)
        if isinstance(value, dict):
            value = [half for pair in value.items() for half in pair]
        keys.append((name, kind, [value] if isinstance(value, bytes) else list(value)))
    path.write_bytes(msgspec.msgpack.encode(_Snapshot(settings, keys)))


def load_snapshot(path: Path) -> tuple[Store, dict[str, Any]]:
    try:
        snapshot = msgspec.msgpack.decode(path.read_bytes(), type=_Snapshot)
    except (OSError, msgspec.DecodeError) as error:
        raise FacetwatchError(f"{path.parent} is not the output of `facetwatch analyze`: {error}") from error
    store = Store.in_memory()
    redis: Any = store.keys.redis
    for name, kind, contents in snapshot.keys:
        redis.execute_command(_COMMANDS[kind][1], name, *contents)
    store.keys.check_format()
    return store, snapshot.settings
