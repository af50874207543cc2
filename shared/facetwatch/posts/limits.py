"""How much one record may hold."""

from dataclasses import dataclass

MAX_DEPTH = 500
MAX_ID_CHARS = 1_000
MAX_LINK_CHARS = 2_000
MAX_VALUE_CHARS = 200  # An author or a field. Longer ones are cut.
MAX_FIELDS = 50
MAX_UNPACKED_MIB = 1_024  # What has to be read whole: a workbook, or Parquet from a pipe or inside gzip.


@dataclass(frozen=True)
class Limits:
    record_mib: int
    text_chars: int

    @property
    def record_bytes(self) -> int:
        return self.record_mib << 20

    @property
    def too_large(self) -> str:
        return f"the record is larger than {self.record_mib} MiB; write a line or an array item for each post"


# A page of 500 posts from X is about 4 MiB, and its longest post has 25,000 characters.
POSTS = Limits(record_mib=32, text_chars=100_000)
DOCUMENTS = Limits(record_mib=64, text_chars=10_000_000)


class RecordError(ValueError):
    """Skip: this record cannot be read. The message is the reason that goes with its rejection."""
