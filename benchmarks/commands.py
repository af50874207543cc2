"""`make bench-commands TEXT="a.jsonl b.jsonl"`: the CPU time of the commands, the analyst's steps and the API."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl
from fastapi.testclient import TestClient
from threadpoolctl import threadpool_limits

from benchmarks.processes import FACETWATCH, environment
from benchmarks.rig import PRODUCT
from benchmarks.text import read_texts, text_parser
from facetwatch.analysis import Analysis
from facetwatch.config import Settings
from facetwatch.documents import read_documents
from facetwatch.engine.faceting import facet_models
from facetwatch.keywords import Learner
from facetwatch.keywords.encoder import load_encoder
from facetwatch_services.web.app import create_app
from facetwatch_services.web.views import Views

# A child inherits its parent's peak memory, so a small process starts the command and reports on it.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
"""


def run_command(name: str, *arguments: str | Path, folder: Path) -> None:
    command = [sys.executable, "-c", METER, *FACETWATCH, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment({}), capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{name} failed:\n{done.stderr}")
    seconds, megabytes = map(float, done.stdout.split())
    print(f"{name:60} {seconds:8.2f} s {megabytes:6.0f} MB", flush=True)


@contextmanager
def timed(name: str) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{name:60} {time.process_time() - began:8.3f} s", flush=True)


def time_learning(texts: pl.Series) -> None:
    settings = Settings().learning
    for size in (2000, min(settings.sample_posts, len(texts) * 9 // 10)):
        learner, model = Learner(load_encoder(settings.encoder_folder), settings), None
        for name, first in (("learn", 0), ("relearn, a tenth new", size // 10)):
            with timed(f"{name}, {size:,} posts"):
                sample = texts.slice(first, size)
                model = learner.learn(sample, PRODUCT, read_documents(PRODUCT), model, np.random.default_rng(0))


def time_questions(analysis: Analysis) -> None:
    product, keywords, incidents = analysis.settings.product(None), analysis.keywords(), analysis.incidents()
    window = analysis.store.window(product.name)
    with timed(f"  every faceted model, from {len(window.sample):,} sampled posts"):
        facet_models(product, window, analysis.settings.learning.sample_posts, keywords, incidents, ())
    with Views(lambda: analysis, live=False) as views:
        page = TestClient(create_app(views, analysis.settings.web), "http://localhost")
        feature = {"feature": keywords[0].term} if keywords else {"term": "today"}
        for route in ("status", "keywords", "incidents", "overview", "chart", "posts", "facets"):
            query = feature if route in ("chart", "posts", "facets") else {}
            with timed(f"  the first GET /api/{route}"):
                page.get(f"/api/{route}", params=query).raise_for_status()


def main() -> None:
    files = text_parser("commands").parse_args().files
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        folder = Path(scratch)
        run_command("--help", "--help", folder=folder)
        run_command("demo", "demo", "--out", "demo", folder=folder)
        run_command("counts", "counts", "battery", "--from", "demo", folder=folder)
        time_learning(read_texts(files))
        for number, file in enumerate(files):
            arguments = ["analyze", file.absolute(), "--product", PRODUCT.name, "--out", str(number)]
            run_command(f"analyze {file.name}", *arguments, folder=folder)
            time_questions(Analysis.open(folder / str(number)))


if __name__ == "__main__":
    main()
