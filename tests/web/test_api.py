import re
from pathlib import Path
from random import Random

import httpx
import msgspec
import pytest

from facetwatch.config.redis import RedisSettings
from facetwatch.config.web import WebSettings
from facetwatch.minutes import to_time
from facetwatch.report import answers
from facetwatch.store import Store
from facetwatch_services.web import views
from facetwatch_services.web.app import create_app
from facetwatch_services.web.queries import PostsQuery
from scripts.servers import RedisServer
from tests.feeds import START, count, post
from tests.report.scene import END, INCIDENT, LONG_ID, MARKUP, ODD, POSTS, SETTINGS, staged


@pytest.fixture(scope="module")
def get(served):
    with httpx.Client(base_url=f"{served}/api") as client:
        yield lambda path, **query: client.get(path, params=query)


def test_each_product_has_its_own_answers(get):
    first, other = get("status").json(), get("status", product=ODD.name).json()
    assert first["products"] == other["products"] == ["Pipit", ODD.name]
    assert (set(first["features"]), other["features"]) == ({"battery", "screen", "wifi", "face unlock"}, ["hinge"])
    assert get("incidents", product=ODD.name).json() == []
    assert sum(get("overview").json()["timeline"]["counted"]) == len(POSTS) - 1


def test_an_incident_leads_to_its_chart_facets_and_posts(get):
    assert get("incidents").json() == [get(f"incidents/{INCIDENT.id}").json()]
    assert msgspec.json.decode(get(f"incidents/{INCIDENT.id}").content, type=type(INCIDENT)) == INCIDENT
    assert get("posts", incident=INCIDENT.id).json()["total"] == 60
    assert get("chart", incident=INCIDENT.id).json()["figures"]["posts"] > 60
    assert get("facets", incident=INCIDENT.id).json()["posts"] == 60
    assert "update" in [each["term"] for each in get("facets", feature="battery").json()["indicators"]]


@pytest.mark.parametrize(
    ("query", "total"),
    [
        ({"feature": "battery"}, 118),
        ({"term": "Batteries"}, 118),
        ({"term": "great screen"}, 180),
        ({"term": "unheard of"}, 0),
        ({"feature": "battery", "complaints": True}, 60),
        ({"feature": "battery", "also": "great"}, 58),
        ({"feature": "battery", "range": "1h"}, 60),
        ({"feature": "battery", "start": "2025-03-03T01:00", "end": "2025-03-03T04:00+01:00"}, 4),
        ({"feature": "battery", "start": to_time(START + END - 10).isoformat()}, 10),
    ],
)
def test_posts_are_filtered(get, query, total):
    assert get("posts", **query).json()["total"] == total


def test_pages_of_posts_join_up_newest_first(get):
    pages = [get("posts", feature="battery", offset=offset).json()["posts"] for offset in (0, 50, 100, 150)]
    posts = [each for page in pages for each in page]
    assert len({each["id"] for each in posts}) == len(posts) == 118
    assert posts == sorted(posts, key=lambda each: each["created_at"], reverse=True)


@pytest.mark.parametrize(
    ("path", "query", "status", "words"),
    [
        ("status", {"product": "Wren"}, 404, "The products are: Pipit"),
        ("incidents/gone", {}, 404, "no such incident"),
        ("chart", {"feature": "kettle"}, 404, "Ask for it as a term"),
        ("nothing", {}, 404, "Not Found"),
        ("chart", {}, 400, "one of feature, term and incident"),
        ("posts", {"feature": "wifi", "term": "wifi"}, 400, "one of feature, term and incident"),
        ("posts", {"term": "!!!"}, 400, "a word or a phrase"),
        ("posts", {"term": "x" * 5000}, 400, "term"),
        ("posts", {"limit": 1001}, 400, "limit"),
        ("overview", {"rnage": "1h"}, 400, "rnage"),
        ("overview", {"range": "2h"}, 400, "'1h', '6h'"),
        ("overview", {"start": "yesterday"}, 400, "start"),
        ("overview", {"start": "2025-03-04", "end": "2025-03-03"}, 400, "start must come before its end"),
    ],
)
def test_a_wrong_question_is_told_why(get, path, query, status, words):
    response = get(path, **query)
    assert response.status_code == status
    assert words in response.json()["error"]


def test_no_mix_of_odd_parameters_breaks_the_server(get):
    times = ["0001-01-01T00:00+14:00", "1969-12-31", "1970-01-01", "2025-03-03T10:00:30Z", "9999-12-31T23:59-12:00"]
    terms = ["battery", "the", "\0", "a\nb", "(.*", "电池", "😀", MARKUP, "one two three four five six", "İ", " "]
    values = {"range": ["1h", "1y", "peak"], "start": times, "end": times, "product": ["pipit", ODD.name]}
    rng, statuses = Random(0), set()
    for _ in range(100):
        query = {name: rng.choice(choices) for name, choices in values.items() if rng.random() < 0.4}
        path = rng.choice(["overview", "chart", "facets", "posts"])
        if path != "overview":
            query |= rng.choice([{"term": rng.choice(terms)}, {"feature": "battery"}, {"incident": INCIDENT.id}])
        statuses.add(status := get(path, **query).status_code)
        assert status < 500, (path, query)
    assert statuses == {200, 400, 404}


def test_new_posts_show_and_deleted_ones_go(serving, monkeypatch):
    monkeypatch.setattr(views, "LONGEST_S", 0)
    analysis = staged([post(0, "Pipit wifi", id=LONG_ID)], [])
    with serving(analysis) as url:

        def texts():
            return [each["text"] for each in httpx.get(f"{url}/api/posts").json()["posts"]]

        assert texts() == ["Pipit wifi"]
        count(analysis.store, [post(1, "Pipit screen")], SETTINGS)
        assert texts() == ["Pipit screen", "Pipit wifi"]
        with analysis.store.keys.atomically({}) as step:
            analysis.store.tombstones.add(step, [LONG_ID])
        assert texts() == ["Pipit screen"]


def test_the_server_outlasts_an_outage_of_redis(serving, tmp_path):
    with RedisServer(tmp_path) as redis:
        store = Store.connect(RedisSettings(url=redis.url))
        with serving(staged([post(0, "Pipit wifi")], [], store=store)) as url:
            redis.stop()
            response = httpx.get(f"{url}/api/posts", timeout=60)
            assert (response.status_code, response.json()) == (503, {"error": "Redis is not answering."})
            redis.start()
            assert httpx.get(f"{url}/api/posts", timeout=60).json()["total"] == 1


def test_every_call_parameter_and_field_is_documented():
    named = set(re.findall(r"`([^`\n]+)`", (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")))
    paths = {route.path for route in create_app(None, WebSettings()).routes} - {"/"}
    records = [answers.Status, answers.Timeline, answers.Figures, answers.Overview, answers.Post, answers.Keywords]
    assert {*paths, *PostsQuery.model_fields, *(name for each in records for name in each.__struct_fields__)} <= named
