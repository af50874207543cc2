"""Say what is wrong with a config and how to mend it, without quoting a value, since any may be a secret."""

import logging
import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from tomllib import TOMLDecodeError
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from facetwatch.errors import FacetwatchError

_PREFIX = "FACETWATCH_"
# What a line that TOML refuses may hold, and what to do about it.
_TOML_HINTS = {
    "[“”‘’]": 'Use straight quotes ("), not curly ones.',
    "[\\xa0\\u200b\\u3000\\ufeff]": "The line holds an invisible character, as pasted text may. Type it again.",
    r'"[^"]*\\': "Put a Windows path in single quotes, or write it with /.",
    r"^\s*```": "Delete the lines that start with ```.",
    r"^\s*(;|//)": "A comment starts with #.",
    r"^\s*\w+\s*:": "Write key = value, not key: value.",
    r"=\s*(?i:true|false|yes|no|on|off)\s*$": "Write true or false, in lower case.",
    r"=\s*\[?\s*[^\W\d]": 'Put text in quotes, as in name = "Pixel 8".',
}

log = logging.getLogger(__name__)


def setting_names(section: type[BaseModel]) -> Iterator[str]:
    """The dotted name of every setting, such as "kafka.password" or "products.seeds"."""
    for name, field in section.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        inner = next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), None)
        yield from (f"{name}.{key}" for key in setting_names(inner)) if inner else [name]


def describe_faults(error: ValidationError, settings: type[BaseModel]) -> list[str]:
    known = list(setting_names(settings))
    return [f"{'.'.join(map(str, fault['loc'])) or 'settings'}: {_explain(fault, known)}" for fault in error.errors()]


def toml_hint(text: str, error: TOMLDecodeError) -> str:
    place = re.search(r"\(at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1 if place else -1][:500]
    if "\r" in line.rstrip("\r"):
        return " Save it with Windows or Unix line endings."
    return next((f" {hint}" for pattern, hint in _TOML_HINTS.items() if re.search(pattern, line)), "")


def check_environment(settings: type[BaseModel]) -> None:
    """Catch the misspelt variables that pydantic would pass over."""
    known = [_PREFIX + name.upper().replace(".", "__") for name in setting_names(settings)]
    sections = {_PREFIX + name.upper() for name in settings.model_fields}
    for variable in map(str.upper, os.environ):
        if not variable.startswith(_PREFIX) or variable.partition("__")[0] in sections:
            continue
        if "__" in variable:
            raise FacetwatchError(f"The environment's {variable} is not a setting{_suggestion(variable, known)}")
        # Only a warning, since Kubernetes makes up names such as FACETWATCH_WEB_PORT.
        if meant := next((name for name in known if name.replace("__", "_") == variable), None):
            log.warning("The environment's %s is ignored. The setting is %s.", variable, meant)


def _explain(fault: ErrorDetails, known: list[str]) -> str:
    path = [part for part in fault["loc"] if isinstance(part, str)]
    match fault["type"]:
        case "extra_forbidden":
            return _unknown_key(path, known)
        case "tuple_type" | "model_type" if path == ["products"]:
            return "start each product with [[products]], in double brackets, and give it a name"
        case "tuple_type":
            return f'expected a list, as in {path[-1]} = ["one", "another"]'
        case "model_type" | "dict_type":
            return f"expected a table, with its keys under [{'.'.join(path)}]"
    return fault["msg"].removeprefix("Value error, ")


def _unknown_key(path: list[str], known: list[str]) -> str:
    *table, key = path
    names = [name.split(".") for name in known]
    beside = {name[len(table)] for name in names if name[: len(table)] == table and len(name) > len(table)}
    homes = [".".join(name[:-1]) for name in names if name[-1] == key]
    if len(homes) == 1:
        return "unknown key; it belongs " + (f"under [{homes[0]}]" if homes[0] else "above the first [table]")
    return "unknown key" + _suggestion(key.lower(), sorted(beside)).removesuffix(".")


def _suggestion(name: str, known: list[str]) -> str:
    return next((f"; did you mean {close}?" for close in get_close_matches(name, known, 1)), ".")
