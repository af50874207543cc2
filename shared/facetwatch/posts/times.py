"""Read the times of posts, however they are spelled. A time with no zone is UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import polars as pl

from facetwatch.config.inputs import DateOrder, InputSettings

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_END_MS = (datetime(3000, 1, 1, tzinfo=UTC) - _EPOCH) // _MILLISECOND
_SPREADSHEET_EPOCH_DAYS = 25_569

# Polars reads the commonest spellings a column at a time. Its %Y also takes two digits, hence the patterns.
_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}"
_COMMON = (
    (_ISO + r"T.{8}Z$", "%Y-%m-%dT%H:%M:%SZ"),
    (_ISO + r"[T ].{8,18}(?:Z|[+-][0-9]{2}:[0-9]{2})$", "%+"),
    (_ISO + r" [0-9:.]{8,18}$", "%Y-%m-%d %H:%M:%S%.f"),
    (_ISO + r"T[0-9:.]{8,18}$", "%Y-%m-%dT%H:%M:%S%.f"),
    (r" [+-][0-9]{4} [0-9]{4}$", "%a %b %d %H:%M:%S %z %Y"),
    (r"^[0-9]{10}$", "%s"),
)
_CLOCKS = {
    r"[0-9]{1,2}:[0-9]{2}:[0-5][0-9]": "%H:%M:%S",
    r"[0-9]{1,2}:[0-9]{2}": "%H:%M",
    r"[0-9]{1,2}:[0-9]{2}:[0-5][0-9] [AP]M": "%I:%M:%S %p",
    r"[0-9]{1,2}:[0-9]{2} [AP]M": "%I:%M %p",
}
_SLASHED = {
    order: [
        (rf"^[0-9]{{1,2}}/[0-9]{{1,2}}/[0-9]{{4}} {clock}$", f"{day} {layout}") for clock, layout in _CLOCKS.items()
    ]
    for order, day in {"dmy": "%d/%m/%Y", "mdy": "%m/%d/%Y"}.items()
}

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_OF = {name[:size]: number for number, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)}
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
_ZONE_HOURS |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_NUMBER = re.compile(r"[0-9]{1,19}(?:\.[0-9]+)?")
_CLOCK = re.compile(
    r"t?(?<![0-9])(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]+))?)?"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?P<zone>" + "|".join(_ZONE_HOURS) + r")?(?![a-z])"
    r"\s*(?:(?P<sign>[+-])(?P<zone_hour>[0-9]{1,2}):?(?P<zone_minute>[0-9]{2})?(?![0-9])(?: [a-z]{3,4}$)?)?"
    r"(?:\s*\((?:utc|.* time)\)|\[.*\])?"
)
_FILLER = re.compile(r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\b|(?<=[0-9])(?:st|nd|rd|th)\b|[年月日]")
_PART = re.compile(r"[0-9]+|[^\W0-9]+")
_DAY_AND_MONTH = r"(?:^|\s)([0-9]{1,2})([ /.-]+)([0-9]{1,2})[ /.-]+(?:[0-9]{4}|[0-9]{2})(?:$|[\s,T])"
_MAX_CHARS = 100


class AmbiguousDateError(ValueError):
    """The day and the month could be either way round."""


def parse_times(spellings: pl.Series, settings: InputSettings) -> pl.Series:
    """Epoch milliseconds for each spelling, or null where there is none or it cannot be read."""
    times = pl.Series(dtype=pl.Int64).clear(len(spellings))
    for pattern, layout in () if settings.time_format else (*_COMMON, *_SLASHED.get(settings.date_order or "", ())):
        if times.null_count() > spellings.null_count() and (fits := spellings.str.contains(pattern)).any():
            fitting = spellings if fits.all() else spellings.zip_with(fits, spellings.clear(len(fits)))
            read = fitting.str.to_datetime(layout, time_unit="ms", strict=False).to_physical()
            times = times.zip_with(times.is_not_null(), read)
    unread = times.is_null() | (times < 0) | (times >= _END_MS)
    if (unread := unread & spellings.is_not_null()).any():
        rare = spellings.filter(unread).to_list()
        known = {spelling: _or_none(spelling, settings) for spelling in set(rare)}
        times.scatter(unread.arg_true(), pl.Series([known[spelling] for spelling in rare], dtype=pl.Int64))
    return times


def why_unreadable(spelling: str, settings: InputSettings) -> str:
    shown = spelling[:_MAX_CHARS]
    try:
        _parse_ms(spelling, settings)
    except AmbiguousDateError:
        return f'the date "{shown}" could be day first or month first; say which with --date-order dmy or mdy'
    except (ValueError, OverflowError, re.error):
        pass
    return f'"{shown}" is not a time from 1970 on in a known spelling; see --time-column, --date-order, --time-format'


def date_orders(spellings: pl.Series) -> tuple[set[DateOrder], int | None]:
    """The orders that dates such as 13/02/2024 prove, and the first row that, like 01/02/2024, needs one."""
    if not spellings.str.contains(_DAY_AND_MONTH).any():
        return set(), None
    dates = spellings.str.replace(r"[0-9]{1,2}:[0-9:]+", "")  # Few are distinct once the time of day is gone.
    dates = dates.gather(rows := dates.arg_unique())
    left, separator, right = dates.str.extract_groups(_DAY_AND_MONTH).struct.unnest()
    first, second = left.cast(pl.Int8), right.cast(pl.Int8)
    proofs: dict[DateOrder, pl.Series] = {"dmy": (first > 12) & (second <= 12), "mdy": (second > 12) & (first <= 12)}
    either_way = first.is_between(1, 12) & second.is_between(1, 12) & (first != second)
    unsure = rows.filter(either_way & ~separator.str.contains(".", literal=True))
    return {order for order, proof in proofs.items() if proof.any()}, unsure[0] if len(unsure) else None


def _or_none(spelling: str, settings: InputSettings) -> int | None:
    with suppress(ValueError, OverflowError, re.error):  # strptime raises re.error on a repeated directive.
        if 0 <= (time_ms := _parse_ms(spelling, settings)) < _END_MS:
            return time_ms
    return None


def _parse_ms(spelling: str, settings: InputSettings) -> int:
    if len(spelling) > _MAX_CHARS:
        raise ValueError(spelling)
    if settings.time_format:
        with suppress(ValueError):  # Feeds and `publish` keep their own spelling, whatever the user's is.
            return _to_ms(datetime.strptime(spelling, settings.time_format))  # noqa: DTZ007
    if _NUMBER.fullmatch(spelling):
        return _from_number(spelling)
    with suppress(ValueError):
        return _to_ms(datetime.fromisoformat(spelling))
    spelling = spelling.lower()
    clock = _CLOCK.search(spelling)
    date = f"{spelling[: clock.start()]} {spelling[clock.end() :]}" if clock else spelling
    return _to_ms(_midnight(date, settings.date_order)) + (_clock_ms(clock) if clock else 0)


def _to_ms(time: datetime) -> int:
    return ((time if time.tzinfo else time.replace(tzinfo=UTC)) - _EPOCH) // _MILLISECOND


def _from_number(number: str) -> int:
    """The count of digits gives the unit, for any time between 1973 and 2286."""
    whole = number.partition(".")[0]
    match len(whole):
        case 5:
            return round((float(number) - _SPREADSHEET_EPOCH_DAYS) * 86_400) * 1000
        case 8 | 14:
            return _to_ms(datetime.fromisoformat(f"{whole[:8]}T{whole[8:] or '00'}"))
        case 9 | 10:
            return round(float(number) * 1000)
        case 12 | 13 | 15 | 16 | 18 | 19 as digits:
            return int(whole[: 12 + digits % 3])
    raise ValueError(number)


def _midnight(date: str, order: DateOrder | None) -> datetime:
    parts = _PART.findall(_FILLER.sub(" ", date))
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        year, month, day = parts
    elif second in _MONTH_OF:
        day, month, year = parts
    elif first in _MONTH_OF:
        month, day, year = parts
    else:
        order = order or _own_order(int(first), int(second), dotted="." in date)
        day, month, year = parts if order == "dmy" else (second, first, third)
    century = 0 if len(year) != 2 else 2000 if int(year) < 70 else 1900
    return datetime(century + int(year), _MONTH_OF.get(month) or int(month), int(day), tzinfo=UTC)


def _own_order(first: int, second: int, *, dotted: bool) -> DateOrder:
    if second > 12:
        return "mdy"
    if first > 12 or first == second or dotted:  # Where dates are written with dots, the day comes first.
        return "dmy"
    raise AmbiguousDateError


def _clock_ms(clock: re.Match[str]) -> int:
    hour, minute, second, zone_hour, zone_minute = (
        int(clock[part] or 0) for part in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    if hour > (12 if clock["half"] else 23) or minute > 59 or second > 60 or zone_hour > 14:
        raise ValueError(clock[0])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset_minutes = (60 * zone_hour + zone_minute) * (-1 if clock["sign"] == "-" else 1)
    minutes = 60 * hour + minute - (offset_minutes if clock["sign"] else 60 * _ZONE_HOURS[clock["zone"] or "z"])
    return (60 * minutes + second) * 1000 + int((clock["fraction"] or "").ljust(3, "0")[:3])
