"""The page as a service, on a live store or on a finished analysis."""

import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Self

from facetwatch.analysis import Analysis
from facetwatch.config.web import WebSettings
from facetwatch.store import Store
from facetwatch_services.live_config import LiveConfig
from facetwatch_services.metrics import Health
from facetwatch_services.web import serve


class PageService:
    def __init__(self, analysis_of: Callable[[], Analysis], settings: WebSettings, *, live: bool = True) -> None:
        self.health = Health("web")
        self._analysis_of = analysis_of
        self._settings = settings
        self._live = live

    @classmethod
    def live(cls, config: LiveConfig) -> Self:
        store = cache(lambda: Store.connect(config.current().redis))  # On first use, since Redis may not be up yet.
        return cls(lambda: Analysis(config.current(), store()), config.current().web)

    @classmethod
    def finished(cls, folder: Path, settings: WebSettings) -> Self:
        analysis = Analysis.open(folder)
        return cls(lambda: analysis, settings, live=False)

    def run(self, stop: threading.Event) -> None:
        serve(self._analysis_of, self._settings, stop, self.health, live=self._live)
