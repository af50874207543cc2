"""The views of an analysis, for the live page and for report.html."""

from html import escape
from pathlib import Path

from facetwatch.analysis import Analysis


def write_report(analysis: Analysis, path: Path) -> None:
    terms = [keyword.term for product in analysis.settings.products for keyword in analysis.keywords(product.name)]
    path.write_text(f"<!doctype html><meta charset=utf-8><p>{escape(', '.join(terms))}", encoding="utf-8")
