"""Turn the HTML that feeds wrap around a post back into what its author typed."""

import html
import re
from html.entities import html5

_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_LINE_BREAK = re.compile(r"<br ?/?>|<BR ?/?>")
_FIRST_BLOCK = re.compile(r"^<(?:p|div)[ >]")
_ANCHOR = re.compile(r'<a href="[^<>]*>([^<>]*)</a>')
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")  # As in a terminal's output, pasted into a ticket.
MARKUP = "|".join(pattern.pattern for pattern in (_ENTITY, _LINE_BREAK, _FIRST_BLOCK, _ANCHOR, _COLOUR))
_BREAK = re.compile(rf"{_LINE_BREAK.pattern}|</(?:p|div|li|blockquote|h[1-6]|pre)>")
_TAG = re.compile(r"<[^<>]*+>")


def as_typed(text: str) -> str:
    """Review sites mark up new lines and links, and help desks export whole paragraphs. Any other tag is the author's.

    >>> as_typed("Q&amp;A<br />on <b>"), as_typed("<p>Very <b>slow</b></p>")
    ('Q&A\\non <b>', 'Very slow')
    """
    text = _COLOUR.sub("", text)
    if "<" not in text:
        return decode_entities(text)
    if _FIRST_BLOCK.match(text) and text.rstrip().endswith(("</p>", "</div>")):
        return html_to_text(text)
    return decode_entities(_LINE_BREAK.sub("\n", _ANCHOR.sub(r"\1", text)))


def decode_entities(text: str) -> str:
    """Decode whole entities only: `html.unescape` alone would also spoil the "&copy=1" of a link."""
    return _ENTITY.sub(_decode, text)


def _decode(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def html_to_text(markup: str) -> str:
    """For HTML that a server has sanitised. Tags vanish without a gap, since Mastodon splits links over spans."""
    return decode_entities(_TAG.sub("", _BREAK.sub("\n", markup))).strip()
