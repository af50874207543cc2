"""Write a first config, and add to one without disturbing what its owner wrote."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import tomlkit

from facetwatch.config.product import Product
from facetwatch.config.settings import read_config
from facetwatch.errors import FacetwatchError

_HEADING = """\
# Facetwatch's config. docs/configuration.md lists every setting, and `facetwatch doctor` checks them.
# The environment overrides this file. Keep passwords there, as in FACETWATCH_REDIS__PASSWORD.

[[products]]
"""
_MEANINGS = {
    "aliases": "What else people call it, and its maker. These are never taken for features.",
    "match": "What a post must mention to be collected, if not any of the names above.",
    "seeds": "Features that you know it has. Optional. `facetwatch review` adds to this and to block.",
    "specs": "Spec sheets and manuals: text, Markdown, HTML or PDF. Optional.",
    "about": "Reviews and articles about it. Optional.",
    "pin": "Always a feature, in any sense.",
    "block": "Never a feature.",
    "watch": 'Terms that raise an incident from very few authors, such as "caught fire".',
}
_SERVERS = """
# `analyze` needs nothing more. `run` needs Kafka and Redis, and looks for them here:
[kafka]
# bootstrap_servers = "localhost:9092"

[redis]
# url = "redis://localhost:6379/0"

[alerts]
# alertmanager_url = "http://localhost:9093"
"""


def first_config(product: Product, reading: Mapping[str, Any], folder: Path) -> str:
    """The text of a config that will be kept in `folder`. `reading` is its [input] table."""
    values = product.model_dump(mode="json")
    for kind in ("specs", "about"):
        values[kind] = [path if Path(path).is_absolute() else os.path.relpath(path, folder) for path in values[kind]]
    text = _HEADING + tomlkit.dumps({"name": values.pop("name")})
    for key, meaning in _MEANINGS.items():
        text += f"# {meaning}\n{tomlkit.dumps({key: values.pop(key)})}"
    rest = {key: value for key, value in values.items() if value}
    text += "".join(f"{key} = {_inline(value)}\n" for key, value in rest.items())
    return text + ("\n" + tomlkit.dumps({"input": reading}) if reading else "") + _SERVERS


def create_config(path: Path, text: str, *, overwrite: bool = False) -> None:
    with _writing(path):
        if overwrite and path.exists():
            return _replace(path, text)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    return None


def add_term(path: Path, product: str, key: Literal["seeds", "block"], term: str) -> None:
    """Add to one of a product's lists. The file is read afresh, so an edit made since the last call is kept."""
    text, _ = read_config(path)
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    tables: Any = document.get("products", [])
    table = next((each for each in tables if _plain(str(each.get("name"))) == _plain(product)), None)
    if table is None:
        raise FacetwatchError(f"{path} has no product called {product}. Add it, or name another file with --config.")
    if key not in table:
        table[key] = [term]
    elif term not in table[key]:
        table[key].append(term)
    with _writing(path):
        _replace(path, document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n"))


def _plain(name: str) -> list[str]:
    return name.casefold().split()


def _inline(value: Any) -> str:
    if not isinstance(value, dict):
        return str(tomlkit.item(value).as_string())
    (table := tomlkit.inline_table()).update(value)
    return table.as_string()


def _replace(path: Path, text: str) -> None:
    """In one step, so that a running service never reads half a file. The owner and the mode stay."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as scratch:
        with (new := Path(scratch, path.name)).open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, new)
        with suppress(PermissionError):
            os.chown(new, path.stat().st_uid, path.stat().st_gid)
        new.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FacetwatchError(f"Cannot write {path}: {error.strerror}. Name another file with --config.") from error
