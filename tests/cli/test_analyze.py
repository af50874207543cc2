"""`analyze`, and the commands that ask about its results."""

import json
import re
from pathlib import Path

import pytest

TWO_PRODUCTS = """
learning = {method = "paper", paper.min_gain = 9}  # Its keywords are the seeds, and it needs no encoder.
input.text_column = "said"
products = [{name = "Pipit", seeds = ["battery"]}, {name = "Wren", seeds = ["strap"]}]
"""
SAID = "id;said\n1;Pipit battery died\n2;The Wren strap broke\n3;Lunch\n"


def lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def test_flags_describe_the_product(results, feed):
    out, outcome = results
    assert "Tagged 900 posts." in outcome.succeeded()
    assert {post["id"] for post in lines(out / "tagged.jsonl")} == {post["id"] for post in feed}
    keywords = {keyword["term"].lower(): keyword for keyword in json.loads((out / "keywords.json").read_bytes())}
    assert (keywords["battery"]["origin"], keywords["wallet"]["origin"]) == ("seed", "pin")
    assert "screen" in keywords
    assert not {"camera", "phone", "pipit"} & keywords.keys()
    assert "green line" in [model["term"] for model in json.loads((out / "facets.json").read_bytes())]


def test_an_incident_names_the_field_that_stands_out(results):
    assert re.search(r"firmware 3\.2\.0 in \d+% \(usually \d+%\)", results[1].out)


def test_a_rejected_record_is_pointed_out(results):
    out, outcome = results
    assert "posts.jsonl line 11: not valid JSON" in outcome.error
    assert len(lines(out / "rejected.jsonl")) == 1


def test_a_config_shares_a_feed_between_products(command):
    Path("facetwatch.toml").write_text(TWO_PRODUCTS)
    command("analyze", "-", typed=SAID.encode()).succeeded()
    tags = [(post["product"], post["features"]) for post in lines("out/tagged.jsonl")]
    assert tags == [("Pipit", ["battery"]), ("Wren", ["strap"]), (None, [])]
    assert "Pipit, Wren" in command("counts", "strap", "--from", "out").failed()
    assert "1 of 1 counted" in command("counts", "strap", "--from", "out", "--product", "wren").succeeded()


def test_posts_without_times_are_not_passed_off_as_calm(command):
    Path("facetwatch.toml").write_text(TWO_PRODUCTS)
    assert "incidents were not looked for" in command("analyze", "-", typed=SAID.encode()).error


def test_a_name_alone_picks_a_product_of_the_config(command):
    Path("two.toml").write_text(TWO_PRODUCTS)
    command("analyze", "-", "--config", "two.toml", "--product", "wren", typed=SAID.encode()).succeeded()
    assert [post["features"] for post in lines("out/tagged.jsonl")] == [[], ["strap"], []]


def test_when_most_is_rejected_the_results_are_written_and_the_exit_is_loud(command):
    Path("posts.jsonl").write_text('{"text": "battery"}\n{"text": ""}\n{\n')
    outcome = command("analyze", "posts.jsonl", "--product", "Pipit", "--seed", "battery", "--method", "paper")
    assert outcome.failed().startswith("Most of the input was rejected: 2 records")
    assert (len(lines("out/tagged.jsonl")), len(lines("out/rejected.jsonl"))) == (1, 2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("posts.csv", "--product NAME"),
        ("posts.csv --seed battery", "--product NAME"),
        ("posts.csv --config none.toml", "Cannot read none.toml.*facetwatch init"),
        ("none.csv --product P", "Cannot read none.csv: No such file"),
        ("posts.csv --product P --text-column said", "said.*text"),
        ("posts.csv --product P --spec none.pdf", "none.pdf: No such file"),
        ("posts.csv --product P --method paper", "has none.*--seed"),
        ("posts.csv --product P --encoding klingon", "--encoding.*cp1252"),
        ("posts.csv --product P --out posts.csv", "Cannot write the results to posts.csv"),
        ("posts.csv --product=", "--product"),
        ("posts.csv --product P --seed=", "--seed"),
        ("dates.csv --product P", "line 2.*--date-order dmy or mdy"),
        ("columns.csv --product P", "--text-column"),
    ],
)
def test_a_mistake_is_named_with_its_fix(command, words, message):
    Path("posts.csv").write_text("text\nThe battery died\n")
    Path("dates.csv").write_text("date,text\n01/02/2024,The battery died\n")
    Path("columns.csv").write_text("id,said\n1,The battery died\n")
    assert re.search(message, command("analyze", *words.split()).failed())
    assert not Path("out/tagged.jsonl").exists()


def test_counts_agree_with_the_tagged_posts(command, results):
    out, since = results[0], "2025-03-05T17:00"
    counted = [post for post in lines(out / "tagged.jsonl") if post["counted"] and post["created_at"] >= since]
    green = [post for post in counted if re.search(r"(?i)\bgreen\b|#Green", post["text"])]
    count = json.loads(command("counts", "GREEN", "--since", since, "--from", out, "--json").succeeded())
    assert (count["posts"], count["counted_posts"]) == (len(green), len(counted))
    pair = command("counts", "green", "lines", "--from", out).succeeded()
    assert command("counts", "green", "--since", "0001-01-01T00:00+05:00", "--from", out).succeeded()
    assert re.match(r"“green” with “lines”: [1-9]\d* of \d+ counted posts\.", pair)


def test_facets_quote_people(command, results, feed):
    model = json.loads(command("facets", "screen", "--from", results[0], "--json").succeeded())
    quoted = {quote["id"] for indicator in model["indicators"] for quote in indicator["sentences"]}
    assert quoted and quoted <= {post["id"] for post in feed}
    assert model["indicators"][0]["term"] in command("facets", "screen", "--from", results[0]).succeeded()
    assert "in 0 of" in command("facets", "zeppelin", "--from", results[0]).succeeded()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("counts the", "stop word"),
        ("counts screen screens", "two different"),
        ("counts screen --since yesterday", "2025-03-05"),
        ("counts screen --since 2025-03-05 --until 2025-03-04", "start must come before"),
        ("facets screen --product Wren", "Pipit 3"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(command, results, words, message):
    assert message in command(*words.split(), "--from", results[0]).failed()


@pytest.mark.parametrize("words", ["counts screen", "facets screen", "review"])
def test_questions_need_results_or_a_redis(command, closed_address, words):
    assert "not the output of `facetwatch analyze`" in command(*words.split(), "--from", ".").failed()
    Path("facetwatch.toml").write_text(f'redis.url = "redis://:hush@{closed_address}"\nproducts = [{{name = "P"}}]')
    message = command(*words.split()).failed()
    assert "redis.url" in message and "hush" not in message


def test_many_people_under_a_placeholder_are_not_one_accounts_flood(command, feed):
    def counted(author):
        at = "2025-03-05T12:00:00Z"
        posts = [{"text": post["text"], "author": author, "created_at": at} for post in feed[:60]]
        flags = "--product", "Pipit", "--seed", "battery", "--method", "paper"
        command("analyze", "-", *flags, typed=json.dumps(posts).encode()).succeeded()
        return sum(post["counted"] for post in lines("out/tagged.jsonl"))

    assert counted("A Google user") == counted(None) > 2 * counted("ana")
