"""The config of a running service, which follows its file."""

import logging
import threading
import time
from pathlib import Path

from facetwatch.config import Settings, load_settings
from facetwatch.documents import read_documents
from facetwatch.errors import FacetwatchError

CHECK_EVERY_S = 1
LIVE_SECTIONS = ("products", "retention_days", "input", "learning", "incidents")

log = logging.getLogger(__name__)


class LiveConfig:
    """A faulty edit is reported, and the last good settings stay."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._settings = self._load()
        self._stamps = self._read_stamps()
        self._checked_at = time.monotonic()

    def current(self) -> Settings:
        """The same object until the file, or one of the products' documents, has changed."""
        with self._lock:
            if time.monotonic() - self._checked_at > CHECK_EVERY_S:
                self._checked_at = time.monotonic()
                if (stamps := self._read_stamps()) != self._stamps:
                    self._stamps = stamps
                    self._reload()
            return self._settings

    def _load(self) -> Settings:
        settings = load_settings(self._path)
        for product in settings.products:
            read_documents(product)
        return settings

    def _reload(self) -> None:
        try:
            (edited := self._load()).require_products()
        except FacetwatchError as error:
            log.warning("The config was changed, and is not used: %s", error)
            return
        self._settings = self._settings.model_copy(update={name: getattr(edited, name) for name in LIVE_SECTIONS})
        log.info("The config was changed, and is now in use.")
        if waiting := [name for name, value in edited if value != getattr(self._settings, name)]:
            log.warning("Changes to [%s] take effect at the next start.", "], [".join(waiting))

    def _read_stamps(self) -> list[tuple[int, int] | None]:
        documents = [path for product in self._settings.products for path in (*product.specs, *product.about)]
        return [_stamp(path) for path in (self._path, *documents) if path]


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
