"""`make chaos ARGS="--seed 2 --client confluent"`"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.chaos.run import run

parser = argparse.ArgumentParser(prog="python -m benchmarks.chaos", description="See docs/faults.md.")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--posts", type=int, default=200_000, help="at least this many")
parser.add_argument("--faults", type=int, default=60)
parser.add_argument("--client", choices=["kafka-python", "confluent"], default="kafka-python")
options = parser.parse_args()

folder = Path(tempfile.mkdtemp(prefix="facetwatch-chaos-"))
print(f"Logs are in {folder}, which is kept if the run fails.", flush=True)
checks = run(folder, options.seed, options.posts, options.faults, options.client)
for holds, claim in checks:
    print("ok    " if holds else "FAILED", claim)
if not all(holds for holds, _ in checks):
    sys.exit(1)
shutil.rmtree(folder)
