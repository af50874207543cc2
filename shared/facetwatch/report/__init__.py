"""The views of an analysis, for the live page and for report.html. See docs/page.md."""

from pathlib import Path

from facetwatch.analysis import Analysis
from facetwatch.report.bundle import bundle
from facetwatch.report.page import build_page
from facetwatch.report.view import View


def write_report(analysis: Analysis, path: Path) -> None:
    bundles = [bundle(View(analysis, product, live=False)) for product in analysis.settings.products]
    path.write_bytes(build_page(bundles).html.encode())
