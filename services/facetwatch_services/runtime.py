"""Fit the process to its work: one batch after another, each with large and short-lived arrays.

These are for our own processes only. The library leaves its host's as they are.
"""

import gc
import os

GC_OBJECTS = 200_000
LARGEST_REUSED_BYTES = 31 << 20

_ENVIRONMENT = {
    # Batches are too small to gain from threads, and idle ones spin. More taggers are the way to more cores.
    "OPENBLAS_NUM_THREADS": "1",
    "POLARS_MAX_THREADS": "1",
    # Polars would hand freed pages back within half a second, large blocks at once, and then fault them in again.
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:5000,oversize_threshold:0",
}


def tune_process() -> None:
    """Call it before numpy and polars are imported. What the environment already says stands."""
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # A batch keeps several objects alive for each record. At Python's default of 700 it would search them for cycles
    # over and over, which doubles the cost of a post under kafka-python.
    gc.set_threshold(GC_OBJECTS)
    # glibc maps fresh pages for every large array until it has seen one that size freed. See mallopt(3).
    bytes(LARGEST_REUSED_BYTES)
