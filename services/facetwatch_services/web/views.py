"""Each product's view, renewed as posts come in, at a bounded cost."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self, TypeVar

from facetwatch.analysis import Analysis
from facetwatch.config import Product
from facetwatch.errors import FacetwatchError
from facetwatch.report.view import NotFoundError, View

# A view serves for ten times as long as it took to make, within these bounds, so renewal takes a tenth of a core.
REST, SHORTEST_S, LONGEST_S = 10, 1, 30

T = TypeVar("T")


@dataclass(frozen=True)
class _Kept:
    view: View
    made_for: object
    made_from: object
    good_until: float


class Views:
    """All work is done on one thread: it needs no locks, keeps one tokeniser warm, and leaves the other cores alone."""

    def __init__(self, analysis_of: Callable[[], Analysis], *, live: bool) -> None:
        self._analysis_of, self._live = analysis_of, live
        self._thread = ThreadPoolExecutor(1, "page")
        self._kept: dict[str, _Kept] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def ask(self, product: str | None, question: Callable[[View], T]) -> T:
        return await asyncio.wrap_future(self._thread.submit(lambda: question(self._view(product))))

    def _view(self, name: str | None) -> View:
        analysis = self._analysis_of()
        product, store = _product(analysis, name), analysis.store
        model = store.findings(product.name).model()
        made_for = analysis.settings.products, model and model.id
        made_from = store.segments(product.name).labels(), store.tombstones.version()
        kept, began = self._kept.get(product.name), time.monotonic()
        if kept and kept.made_for == made_for and (kept.made_from == made_from or began < kept.good_until):
            return kept.view
        view, ended = View(analysis, product, live=self._live), time.monotonic()
        good_until = ended + min(max(REST * (ended - began), SHORTEST_S), LONGEST_S)
        self._kept[product.name] = _Kept(view, made_for, made_from, good_until)
        return view


def _product(analysis: Analysis, name: str | None) -> Product:
    analysis.settings.require_products()
    try:
        return analysis.settings.products[0] if name is None else analysis.settings.product(name)
    except FacetwatchError:
        known = ", ".join(product.name for product in analysis.settings.products)
        raise NotFoundError(f"No product is called {name!r}. The products are: {known}.") from None
