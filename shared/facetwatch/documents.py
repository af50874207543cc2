"""A product's documents as plain text, from text, Markdown, HTML or PDF files."""

import io
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from html.parser import HTMLParser
from pathlib import Path

from facetwatch.config.product import Product
from facetwatch.errors import FacetwatchError

MOST_BYTES = 50_000_000
MOST_CHARACTERS = 2_000_000

_MARKDOWN_TARGET = re.compile(r"\]\([^()\s]*\)")
_UNSEEN_TAGS = {"script", "style", "template", "svg", "nav", "footer"}
_INLINE_TAGS = {"a", "abbr", "b", "code", "em", "i", "mark", "small", "span", "strong", "sub", "sup", "u", "wbr"}


@dataclass(frozen=True)
class Documents:
    specs: tuple[str, ...] = ()  # Technical sources.
    about: tuple[str, ...] = ()  # General ones.


def read_documents(product: Product) -> Documents:
    return Documents(tuple(map(read_document, product.specs)), tuple(map(read_document, product.about)))


def read_document(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise FacetwatchError(f"Cannot read the product document {path}: {error.strerror}.") from error
    if len(content) > MOST_BYTES:
        raise FacetwatchError(f"{path} is over {MOST_BYTES:,} bytes. Save the part that describes the product.")
    text = _pdf_text(content, path) if content.startswith(b"%PDF") else _written_text(content, path)
    if len(text) > MOST_CHARACTERS:
        raise FacetwatchError(
            f"{path} holds over {MOST_CHARACTERS:,} characters. Save the part that describes the product."
        )
    if not text.strip():
        raise FacetwatchError(f"{path} holds no text. If it is a scan, run text recognition on it first.")
    return text


def _written_text(content: bytes, path: Path) -> str:
    try:
        text = content.decode(json.detect_encoding(content))  # Windows saves with a BOM, or as UTF-16.
    except UnicodeDecodeError as error:
        raise FacetwatchError(
            f"{path} is not a PDF or UTF-8 text. Save it as PDF, or as text, Markdown or HTML in UTF-8."
        ) from error
    match path.suffix.lower():
        case ".html" | ".htm" | ".xhtml":
            return _Page(text).text
        case ".md" | ".markdown":
            return _MARKDOWN_TARGET.sub("]", text)
    return text


@lru_cache(maxsize=16)  # A manual takes seconds, and the config check, the tagger and the analyst each ask for it.
def _pdf_text(content: bytes, path: Path) -> str:
    from pypdf import PdfReader

    try:
        return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    except Exception as error:  # On a damaged file pypdf raises built-in errors as well as its own.
        raise FacetwatchError(
            f"Cannot read the PDF {path}: {error}. Export it again without a password, or save it as text."
        ) from error


class _Page(HTMLParser):
    """The words that a reader of the page sees, a line to each block."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._unseen = 0
        self.feed(html.replace("<![", "<!-["))  # The parser fails on a faulty marked section. Browsers skip them all.
        self.close()
        self.text = "".join(self._parts)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += tag in _UNSEEN_TAGS
        self._parts.append("" if tag in _INLINE_TAGS else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = max(0, self._unseen - (tag in _UNSEEN_TAGS))
        self._parts.append("" if tag in _INLINE_TAGS else "\n")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._parts.append(re.sub(r"\s+", " ", data))
