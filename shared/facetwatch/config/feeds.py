"""The live feeds that `collect` reads."""

from facetwatch.config.section import Section


class FeedSettings(Section):
    pass
