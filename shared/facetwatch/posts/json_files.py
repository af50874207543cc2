"""Split a JSON file into its records, without decoding them or holding the file in memory."""

import re
from collections.abc import Iterator
from typing import IO

# An account's download from X is a script that assigns one array.
_OPENING = re.compile(r'\s*+(?:window\.[\w.]++ = )?(?:\[\s*+(?:\]\s*+\Z|\[\s*+)?(?:\{|"[^\n]*"\s*+[,\]]|\Z)|\{\s*+")')
_WHOLE_LINE = r'^\ufeff?\{ ?".*\}[ \t]*$'
_OPEN_LINE = re.compile(r"\s*+(?:\[|window\.|.*[{\[][ \t]*$)", re.MULTILINE)
_STRING = r'"(?:[^"\\\n]++|\\.)*+["\n]'  # A string left open ends with its line, so that it spoils one record.
_BETWEEN = re.compile(r"(?:[\s,;\[\]\ufeff]++|window\.[\w.]++ =)*+")
_SCALAR = re.compile(rf'{_STRING}|[^"{{\n,\]]++(?=["{{\n,\]])')
_TO_BRACE = re.compile(rf'(?:[^"{{}}]++|{_STRING})*+([{{}}])?')
_BLOCK_CHARS = 1 << 20


def looks_like_json(start: str) -> bool:
    return bool(_OPENING.match(start))


def has_a_record_a_line(start: str) -> bool:
    """Whether this is JSON Lines, as opposed to an array or objects printed over several lines."""
    if re.search(rf"{_WHOLE_LINE}\n{_WHOLE_LINE}", start, re.MULTILINE):
        return True  # However broken the first line is.
    indented = re.search(r'\n[ \t]+"', start) and not re.search(_WHOLE_LINE, start, re.MULTILINE)
    return not (indented or _OPEN_LINE.match(start))


def split_values(text: IO[str], limit: int) -> Iterator[tuple[int, str]]:
    """Each item of the file's arrays, or each of its top-level objects, with its number.

    An item past the limit is given cut short, for the decoder to reject, and the rest of it is skipped.
    """
    buffer, position, number, ended = "", 0, 0, False
    while True:
        start = position = _BETWEEN.match(buffer, position).end()  # type: ignore[union-attr]
        depth, kept = 0, None
        while True:
            position, depth, complete = _scan(buffer, position, depth)
            if complete or ended:
                break
            if kept is None and len(buffer) - start > limit:
                kept = buffer[start : start + limit + 1]
            if kept is not None:
                start = position
            if len(buffer) - position > limit:  # Inside one huge string, of which only an open escape matters.
                buffer, start, position = '"' + "\\" * ((len(buffer) - len(buffer.rstrip("\\"))) % 2), 0, 0
            more = text.read(max(_BLOCK_CHARS, min(len(buffer) - start, limit)))
            buffer, position, start, ended = buffer[start:] + (more or "\n"), position - start, 0, not more
            if not depth:
                start = position = _BETWEEN.match(buffer).end()  # type: ignore[union-attr]
        if start < len(buffer):
            number += 1
            yield number, kept or buffer[start : position if complete else None]
        if not complete:
            return


def _scan(buffer: str, position: int, depth: int) -> tuple[int, int, bool]:
    """Advance through one value. Gives the position reached, the braces still open, and whether the value ended."""
    if not depth and not buffer.startswith("{", position):
        scalar = _SCALAR.match(buffer, position)
        return (scalar.end(), 0, True) if scalar else (position, 0, False)
    while (step := _TO_BRACE.match(buffer, position)) and step[1]:
        position, depth = step.end(), depth + (1 if step[1] == "{" else -1)
        if not depth:
            return position, 0, True
    return step.end() if step else position, depth, False
