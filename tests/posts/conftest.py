import json

import polars as pl
import pytest

from facetwatch.config.inputs import InputSettings
from facetwatch.posts.batch import POST_SCHEMA, Batch
from facetwatch.posts.files import read_file
from facetwatch.posts.records import read_records


@pytest.fixture(scope="session")
def records():
    """Read Kafka values, given as bytes or as what to encode."""

    def read(*values, **settings):
        encoded = [value if isinstance(value, bytes | None) else json.dumps(value).encode() for value in values]
        batch = read_records(encoded, InputSettings(**settings), "offset {}".format)
        assert batch.posts.schema == POST_SCHEMA
        return batch

    return read


@pytest.fixture
def warned(caplog):
    """What the readers have logged so far. caplog also hears any thread that is still winding down."""
    return lambda: [record.message for record in caplog.records if record.name.startswith("facetwatch.posts")]


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    """Read a file with this name and content as one batch."""
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, reader=read_file, **settings):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        batches = list(reader(path, InputSettings(**settings)))
        posts = pl.concat([pl.DataFrame(schema=POST_SCHEMA), *(batch.posts for batch in batches)])
        return Batch(posts, [rejection for batch in batches for rejection in batch.rejected])

    return read
