from contextlib import closing

import pytest

from facetwatch.store import Store


@pytest.fixture(params=["redis", "in memory"])
def store(request):
    """One contract for the services' Redis and for the one that replays use."""
    real = request.param == "redis"
    with closing(Store.connect(request.getfixturevalue("redis_settings")) if real else Store.in_memory()) as store:
        yield store
