"""The tagger and the analyst. The services drive them from Kafka, and `replay` drives them from files."""
