"""Everything that Redis holds. docs/storage.md lists the keys and their bounds."""

from facetwatch.store.store import Store

__all__ = ["Store"]
