"""The Python API, on the last day of the demo's feed."""

import json
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest

import facetwatch
from facetwatch import Analysis, FacetwatchError, Product, Settings
from facetwatch.demo import PRODUCT, generate_posts
from facetwatch.engine import replay, schedule

END = datetime(2025, 3, 6, tzinfo=UTC)
POSTS = generate_posts(END)[-1500:]
SETTINGS = Settings(products=[PRODUCT], input={"fields": ["firmware"]})


def analyze(folder, posts, about=SETTINGS, **options):
    (source := folder / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    return facetwatch.analyze(source, about, folder / "out", **options)


def lines(folder, name):
    return [json.loads(line) for line in (folder / "out" / name).read_bytes().splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    analyze(folder := tmp_path_factory.mktemp("analysis"), POSTS, facets=["Green Lines"])
    return folder


def test_every_post_has_a_line_in_time_order(folder):
    tagged = lines(folder, "tagged.jsonl")
    assert sorted(post["id"] for post in tagged) == sorted(post["id"] for post in POSTS)
    times = [datetime.fromisoformat(post["created_at"]) for post in tagged]
    assert times == sorted(times)
    assert all(post["features"] for post in tagged if post["feature_related"])


def test_the_fault_is_one_explained_incident(folder):
    (incident,) = [each for each in lines(folder, "incidents.jsonl") if "green line" in each["terms"]]
    assert (incident["severity"], incident["resolved_at"]) == ("critical", None)
    assert incident["observed"] > 10 * incident["expected"]
    assert len({example["text"] for example in incident["examples"]}) == 3
    assert [lift["value"] for lift in incident["over_represented"]] == ["3.2.0"]


def test_a_finished_analysis_answers_questions(folder):
    analysis = Analysis.open(folder / "out")
    assert {"battery", "camera", "screen"} <= {keyword.term for keyword in analysis.keywords()}
    assert 0 < analysis.count("green", "line").posts <= analysis.count("green").posts
    assert analysis.count("green line", end=datetime(2025, 3, 5, 20, tzinfo=UTC)).posts == 0
    assert analysis.facets("green line").indicators
    assert analysis.tag(["the battery drains overnight", "good morning"])["feature_related"].to_list() == [True, False]
    assert json.loads((folder / "out" / "facets.json").read_bytes())[0]["term"] == "Green Lines"


def test_a_plain_string_will_do_for_a_list_a_time_or_a_path(folder, tmp_path):
    analysis = Analysis.open(folder / "out")
    assert analysis.tag("the battery is flat").equals(analysis.tag(["the battery is flat"]))
    assert facetwatch.key_terms("Battery life is poor.", 1) == [["battery life"]]
    starts = ["2025-03-05", date(2025, 3, 5), datetime(2025, 3, 5, tzinfo=UTC)]
    assert len({analysis.count("battery", start=start) for start in starts}) == 1
    with pytest.raises(FacetwatchError, match="not a time"):
        analysis.count("battery", start="Monday")
    (config := tmp_path / "config.toml").write_text('[[products]]\nname = "Pipit"')
    analyze(tmp_path, [{"text": "the hinge is loose"}], facetwatch.load_settings(str(config)), facets="hinge")
    assert json.loads((tmp_path / "out" / "facets.json").read_bytes())[0]["term"] == "hinge"


def test_a_renamed_feature_is_counted_under_its_new_name(tmp_path):
    analysis = analyze(tmp_path, [{"text": "sync is slow"}], Product(name="Pipit", rename={"sync": "Cloud Sync"}))
    assert analysis.count("cloud sync").posts == analysis.count("Cloud Sync", "slow").posts == 1


def test_the_environments_products_replace_neither_a_given_one_nor_a_saved_one(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("FACETWATCH_PRODUCTS", '[{"name": "Wren"}]')
    assert Analysis.open(folder / "out").count("battery").posts > 0
    assert analyze(tmp_path, [{"text": "the battery is flat"}], "Pipit").settings.product().name == "Pipit"


def test_the_order_of_the_file_changes_nothing(folder, tmp_path):
    analyze(tmp_path, Random(0).sample(POSTS, len(POSTS)), facets=["Green Lines"])
    for name in ("keywords.json", "incidents.jsonl", "facets.json"):
        assert (tmp_path / "out" / name).read_bytes() == (folder / "out" / name).read_bytes()


def test_a_file_without_times_is_one_window_with_no_incidents(tmp_path):
    analysis = analyze(tmp_path, [{"text": post["text"]} for post in POSTS[-200:]], "Pipit")
    assert analysis.incidents() == []
    assert analysis.count("green line").posts > 10
    assert {post["created_at"] for post in lines(tmp_path, "tagged.jsonl")} == {None}


def test_undated_posts_after_dated_ones_are_counted_and_raise_nothing(tmp_path):
    undated = [{"text": f"the hinge is broken and awful, ticket {number}"} for number in range(20)]
    analysis = analyze(tmp_path, [*POSTS[:200], *undated])
    assert (analysis.incidents(), analysis.count("hinge").posts) == ([], 20)


def test_a_fresh_export_in_local_time_is_examined_to_its_end(tmp_path):
    ahead = datetime.now(UTC) + timedelta(hours=9) - END
    posts = [post | {"created_at": str(datetime.fromisoformat(post["created_at"]) + ahead)} for post in POSTS[-500:]]
    assert any("green line" in incident.terms for incident in analyze(tmp_path, posts).incidents())


def test_products_share_a_feed(tmp_path):
    products = [Product(name="Pipit", seeds=["screen"]), Product(name="Wren", seeds=["strap"])]
    texts = ["my Pipit screen cracked", "the Wren strap broke", "Pipit screen beats Wren", "lovely weather"]
    analysis = analyze(tmp_path, [{"id": n, "text": text} for n, text in enumerate(texts)], Settings(products=products))
    found = [(post["id"], post["product"]) for post in lines(tmp_path, "tagged.jsonl")]
    assert found == [("0", "Pipit"), ("1", "Wren"), ("2", "Pipit"), ("2", "Wren"), ("3", None)]
    assert [analysis.count("screen", product=name).posts for name in ("pipit", "wren")] == [2, 1]
    with pytest.raises(FacetwatchError, match="Pipit, Wren"):
        analysis.keywords()


def test_a_failed_run_leaves_the_earlier_results_whole(tmp_path):
    analyze(tmp_path, [{"text": "the battery is flat"}], "Pipit")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    with pytest.raises(FacetwatchError, match=r"missing\.csv"):
        facetwatch.analyze([tmp_path / "posts.jsonl", tmp_path / "missing.csv"], "Pipit", tmp_path / "out")
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_the_keywords_of_a_busy_hour_are_not_only_those_of_its_first_posts(tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "FIRST_MODEL_POSTS", 100)
    monkeypatch.setattr(schedule, "SETTLED_POSTS", 50)
    late = [post for post in POSTS if "camera" in post["text"]]
    early = [post for post in POSTS if "camera" not in post["text"].lower()][:100]
    posts = [post | {"created_at": f"2025-03-05T10:{n // 10:02}:00Z"} for n, post in enumerate(early + late)]
    assert "camera" in [keyword.term for keyword in analyze(tmp_path, posts, "Pipit").keywords()]
