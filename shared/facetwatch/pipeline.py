"""`analyze`: files in, a folder of results out."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from facetwatch.analysis import SNAPSHOT, Analysis
from facetwatch.config import Product, Settings, load_settings
from facetwatch.documents import read_documents
from facetwatch.engine.lines import rejected_lines, tagged_lines
from facetwatch.engine.replay import Replay
from facetwatch.errors import FacetwatchError
from facetwatch.facets import feature_map
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from facetwatch.posts.intake import Intake, OnProgress
from facetwatch.posts.spool import Spool
from facetwatch.report import write_report
from facetwatch.store import Store
from facetwatch.store.snapshot import save_snapshot


@dataclass(frozen=True)
class FileAnalysis(Analysis):
    intake: Intake
    replay: Replay


def analyze(
    files: Path | str | Iterable[Path | str],
    about: Settings | Product | str,
    out: Path | str,
    *,
    facets: str | Sequence[str] = (),
    on_progress: OnProgress = lambda stage, done, total: None,
) -> FileAnalysis:
    """Learn from the posts in these files, tag them, find their incidents, and write it all to the `out` folder.

    `about` is a product's name, a product, or whole settings. If most records are unreadable, the results are written
    and then FacetwatchError is raised.
    """
    product = Product(name=about) if isinstance(about, str) else about
    settings = product if isinstance(product, Settings) else load_settings().with_products(product)
    settings.require_products()
    for each in settings.products:
        read_documents(each)  # So that a wrong path is told before the long work.
    paths = [Path(files)] if isinstance(files, Path | str) else list(map(Path, files))
    store, intake = Store.in_memory(), Intake()
    with _results_folder(Path(out)) as folder, Spool() as posts:
        with (folder / "rejected.jsonl").open("wb") as lines:
            for rejected in intake.read(paths, settings.input, posts, on_progress):
                lines.writelines(line + b"\n" for line in rejected_lines(rejected))

        on_progress("Learning keywords", 0, None)
        learner = Learner(load_encoder(settings.learning.encoder_folder), settings.learning)
        replay, done = Replay(posts, settings, store, learner), 0
        with (folder / "tagged.jsonl").open("wb", buffering=0) as lines:
            for tagged in replay.run():
                tagged_lines(tagged).to_frame().write_csv(lines, include_header=False, quote_style="never")
                if sys.platform == "linux":  # Let the kernel reuse these pages, which is cheaper than new ones.
                    os.posix_fadvise(lines.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                on_progress("Tagging and watching", done := done + len(tagged), len(posts))

        on_progress("Building facets and the report", 0, None)
        replay.finish([facets] if isinstance(facets, str) else facets)
        _write_findings(analysis := FileAnalysis(settings, store, intake, replay), folder)
    intake.check()
    return analysis


def _write_findings(analysis: Analysis, folder: Path) -> None:
    def write_json(name: str, value: object) -> None:
        (folder / name).write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")

    def labelled(product: str, records: Sequence[msgspec.Struct]) -> list[dict[str, object]]:
        return [msgspec.structs.asdict(record) | {"product": product} for record in records]

    names = [product.name for product in analysis.settings.products]
    facets = {name: analysis.store.findings(name).facets() for name in names}
    write_json("keywords.json", [keyword for name in names for keyword in labelled(name, analysis.keywords(name))])
    write_json("facets.json", [model for name in names for model in labelled(name, facets[name])])
    write_json("feature-map.json", {name: feature_map(facets[name]) for name in names})
    incidents = sorted((each for name in names for each in analysis.incidents(name)), key=lambda each: each.detected_at)
    (folder / "incidents.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(incidents))
    products = [product.model_dump(mode="json", exclude={"specs", "about"}) for product in analysis.settings.products]
    save_snapshot(analysis.store, {"products": products}, folder / SNAPSHOT)
    write_report(analysis, folder / "report.html")


@contextmanager
def _results_folder(out: Path) -> Iterator[Path]:
    """A failed run leaves earlier results whole, and an input that lives in `out` is read before it is replaced."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=out) as scratch:
            yield Path(scratch)
            for result in Path(scratch).iterdir():
                result.replace(out / result.name)
    except OSError as error:
        raise FacetwatchError(f"Cannot write the results to {out}: {error.strerror or error}.") from error
