"""Decode one JSON record, within the limits, forgiving what common writers get wrong."""

import json
import re
from typing import Any

import msgspec
import numpy as np

from facetwatch.posts.limits import MAX_DEPTH, POSTS, Limits, RecordError

NOT_TEXT = "the record is not valid UTF-8; save the file as UTF-8, or name its encoding, as in --encoding cp1252"
UNDECODED = re.compile("[\ud800-\udfff]")  # What errors="surrogateescape" leaves for a byte that is not text.
SMALL_BYTES = 2 * MAX_DEPTH  # A record no longer than this cannot break a limit.

decode_strictly = msgspec.json.Decoder().decode
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)|\\.", re.IGNORECASE)


def decode_json(value: bytes | str, limits: Limits = POSTS) -> Any:
    """The record's value, or None if it is blank. Raises RecordError."""
    if len(value) > limits.record_bytes:
        raise RecordError(limits.too_large)
    try:
        encoded = value.encode() if isinstance(value, str) else value
        if _depth_exceeded(encoded):
            raise RecordError(f"the record is nested more than {MAX_DEPTH} levels deep")
        try:
            return decode_strictly(encoded)
        except msgspec.DecodeError:
            return _decode_leniently(encoded.decode("utf-8-sig"))
    except UnicodeError:
        raise RecordError(NOT_TEXT) from None


def _depth_exceeded(value: bytes) -> bool:
    if value.count(b"[") + value.count(b"{") <= MAX_DEPTH:
        return False
    brackets = np.frombuffer(_STRING.sub(b"", value).translate(None, _NOT_BRACKETS), np.uint8)
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > MAX_DEPTH)


def _decode_leniently(text: str) -> Any:
    """Accept half a surrogate pair (text cut in JavaScript), NaN (Python), raw tabs and a comma after the record."""
    if not (text := text.strip().removesuffix(",")):
        return None
    repaired = _ESCAPE.sub(lambda escape: r"\ufffd" if escape["half"] else escape[0], text)
    try:
        return json.loads(repaired, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise RecordError(f"not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}") from None
    except (ValueError, RecursionError):
        raise RecordError("not valid JSON: a number is too long, or brackets are left open") from None
