"""Open a file, gzipped or not, and read it as lines of bounded length."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from facetwatch.errors import FacetwatchError
from facetwatch.posts.limits import MAX_UNPACKED_MIB

HEAD_BYTES = 1 << 18
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, UnicodeError)  # How a stream ends when its file was cut short.


class _Replay(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe cannot seek."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self._damage: Exception | None = None
        self.head = b""
        try:
            while len(self.head) < HEAD_BYTES and (more := stream.read1(HEAD_BYTES)):
                self.head += more
        except DAMAGE as damage:
            if not self.head:
                raise
            self._damage = damage
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._unread.readinto(buffer):
            return count
        if self._damage:
            raise self._damage
        return self._stream.readinto1(buffer)


class Stream:
    """A file's content, and its first bytes to tell the format by."""

    def __init__(self, path: Path, content: io.BufferedIOBase) -> None:
        replay = _Replay(content)
        self.unpacked = replay.head.startswith(b"\x1f\x8b")
        if self.unpacked:
            replay = _Replay(gzip.GzipFile(fileobj=io.BufferedReader(replay)))
        self.path, self.head, self._bytes = path, replay.head, io.BufferedReader(replay, HEAD_BYTES)
        self.name = "stdin" if path == Path("-") else path.name.encode(errors="replace").decode()
        self.suffix = Path(self.name.lower().removesuffix(".gz")).suffix

    def text(self, encoding: str | None) -> tuple[str, IO[str]]:
        """The start of the text, and all of it. A byte that is not text becomes a surrogate, for its record's sake."""
        encoding = encoding or json.detect_encoding(self.head)
        start = io.TextIOWrapper(io.BytesIO(self.head), encoding, errors="replace").read()
        return start, io.TextIOWrapper(self._bytes, encoding, errors="surrogateescape")

    def whole(self) -> Path | io.BytesIO:
        """The content for a reader that has to seek."""
        if self.name != "stdin" and self.path.is_file() and not self.unpacked:
            return self.path
        content = io.BytesIO()
        while more := self._bytes.read(HEAD_BYTES):
            if content.tell() + content.write(more) > MAX_UNPACKED_MIB << 20:
                raise FacetwatchError(f"{self.name} is over {MAX_UNPACKED_MIB:,} MiB. Give it as an unzipped file.")
        content.seek(0)
        return content


@contextmanager
def open_stream(path: Path) -> Iterator[Stream]:
    try:
        with ExitStack() as stack:
            content: Any = sys.stdin.buffer if path == Path("-") else stack.enter_context(path.open("rb"))
            yield Stream(path, content)
    except (OSError, *DAMAGE) as error:
        raise FacetwatchError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def bounded_lines(text: IO[str], limit: int) -> Iterator[str]:
    """Each line with its ending. Of one past the limit, just enough is kept to show that it is."""
    while line := text.readline(limit + 1):
        yield line
        while len(line) > limit and not line.endswith("\n"):
            line = text.readline(limit + 1)
