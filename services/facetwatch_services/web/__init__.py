"""The live page and its JSON API. See docs/page.md and docs/api.md."""

from facetwatch_services.web.server import serve

__all__ = ["serve"]
