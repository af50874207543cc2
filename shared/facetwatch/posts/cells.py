"""Turn the values that JSON, Parquet and spreadsheets hold into strings."""

from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

import polars as pl

_EXACT_FLOATS = 1e15  # Spreadsheets keep 15 digits.
_NAMING_KEYS = ("$date", "$oid", "$numberLong", "username", "screen_name", "handle", "login", "id", "name", "email")


def to_strings(name: str, values: list[Any]) -> pl.Series:
    try:
        return pl.Series(name, values, dtype=pl.String)
    except TypeError:
        return pl.Series(name, [value if type(value) is str else to_string(value) for value in values], pl.String)


def to_string(value: Any) -> str | None:
    """A value as a person would write it. An object, such as a user, stands for its name."""
    match value:
        case str() | None:
            return value
        case bool():
            return "true" if value else "false"
        case int() | Decimal():
            return str(value)
        case float() if value == value:
            return f"{value:.15e}" if abs(value) >= _EXACT_FLOATS else str(value).removesuffix(".0")
        case date() | time():
            return value.isoformat()
        case bytes():
            return value.decode(errors="replace")
        case dict():
            return next((to_string(value[key]) for key in _NAMING_KEYS if value.get(key) is not None), None)
        case list():
            return ", ".join(filter(None, (to_string(item) for item in value if not isinstance(item, list)))) or None
    return None


def look_up(record: Mapping[str, Any], path: str) -> Any:
    """The value of a key, or of a dotted path such as "user.location"."""
    if path in record:
        return record[path]
    value: Any = record
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value
