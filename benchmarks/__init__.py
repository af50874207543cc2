"""Measurements on real servers. docs/performance.md and docs/faults.md hold the results."""
