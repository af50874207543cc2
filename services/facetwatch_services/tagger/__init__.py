"""The tagger as a Kafka consumer. `member.py` has the commit order, and `starts.py` says where reading resumes."""

from facetwatch_services.tagger.service import TaggerService

__all__ = ["TaggerService"]
