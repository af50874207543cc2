"""The analyst as a service. `service.py` holds the lease, and `rounds.py` is the work done under it."""

from facetwatch_services.analyst.service import AnalystService

__all__ = ["AnalystService"]
