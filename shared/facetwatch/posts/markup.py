"""Turn the HTML that feeds wrap around a post back into what its author typed."""

import html
import re
from html.entities import html5

ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_ENTITY = re.compile(ENTITY)
_BREAK = re.compile(r"<br\s?/?>|</(?:p|li|blockquote|h[1-6]|pre)>")
_TAG = re.compile(r"<[^<>]*+>")


def decode_entities(text: str) -> str:
    """Decode whole entities only: `html.unescape` alone would also spoil the "&copy=1" of a link."""
    return _ENTITY.sub(_decode, text)


def _decode(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def html_to_text(markup: str) -> str:
    """For HTML that a server has sanitised. Tags vanish without a gap, since Mastodon splits links over spans."""
    return decode_entities(_TAG.sub("", _BREAK.sub("\n", markup))).strip()
