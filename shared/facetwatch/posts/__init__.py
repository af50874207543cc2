"""Posts: the formats they come in, read into one kind of batch."""
