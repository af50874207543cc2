"""The page as one HTML document. The live page is a report with no data in it."""

import base64
import hashlib
import re
from dataclasses import dataclass
from importlib.resources import files

import msgspec

from facetwatch.report.bundle import Bundle

# Each comes after those whose constants it needs as it loads.
SCRIPTS = "dom format route csv server embedded chart parts posts facets incidents overview term keywords frame main"
STYLES = "base frame parts"

_IMPORT = re.compile(r"^import [^;]+;\n", re.MULTILINE)


@dataclass(frozen=True)
class Page:
    html: str
    policy: str  # Its Content-Security-Policy, which it also states itself.


def build_page(bundles: list[Bundle] | None = None) -> Page:
    """The modules are joined into one, since a page opened from a file cannot import."""
    library = f"/*! uPlot\n{_read('vendor/uPlot.LICENSE')}*/\n{_read('vendor/uPlot.iife.min.js')}"
    script = library + "".join(_IMPORT.sub("", _read(f"js/{name}.js")) for name in SCRIPTS.split())
    style = _read("vendor/uPlot.min.css") + "".join(_read(f"css/{name}.css") for name in STYLES.split())
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        f"connect-src '{'self' if bundles is None else 'none'}'; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'"
    )
    data = msgspec.json.encode(bundles).decode().replace("<", r"\u003c")  # No post can end the element that holds it.
    return Page(_read("page.html").format(policy=policy, style=style, script=script, data=data), policy)


def _read(name: str) -> str:
    return files("facetwatch.report").joinpath("static", name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
