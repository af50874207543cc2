import csv
import json
import re
from pathlib import Path

import pytest

PAPER = ("--config", "paper.toml")  # That method needs no encoder, and tags by keywords alone.
LABELLED = """text,label
The battery died,yes
Battery is fine,yes
A battery of tests,no
The strap broke,yes
Lunch,no
Pipit eggs and a battery hen,no
Another battery,
"""


@pytest.fixture(autouse=True)
def files(command):
    Path("labelled.csv").write_text(LABELLED)
    Path("paper.toml").write_text(
        'learning = {method = "paper", paper.min_gain = 9}\n'
        'products = [{name = "Pipit", seeds = ["battery"], exclude = ["eggs"]}]'
    )


def test_only_the_products_labelled_posts_are_scored(command):
    result = json.loads(command("evaluate", "labelled.csv", *PAPER, "--json").succeeded())
    assert (result["posts"], result["labelled_posts"]) == (6, 5)
    assert [result["scores"][cell] for cell in ("true_yes", "false_yes", "false_no", "true_no")] == [2, 1, 1, 1]
    assert [miss["text"] for miss in result["wrongly_tagged"]] == ["A battery of tests"]
    assert [miss["text"] for miss in result["missed"]] == ["The strap broke"]
    out = command("evaluate", "labelled.csv", *PAPER).succeeded()
    assert re.search(r"Facetwatch +1\.0 +0\.67 +0\.67 +0\.17 +0\.67", out)
    assert re.search(r"Always yes +0\.0 +0\.60 +1\.00 +0\.00 +0\.75", out)
    assert "[battery] “A battery of tests”" in out


def test_the_default_method_beside_the_papers(command, feed):
    features = r"(?i)battery|camera|screen|charg|speaker|fingerprint|bluetooth|wi-?fi|signal|keyboard|storage|update"
    with Path("labelled.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(post["text"], bool(re.search(features, post["text"]))) for post in feed[:300]]
        csv.writer(file).writerows([("text", "feature"), *rows])
    Path("spec.txt").write_text("A bright screen and a fast camera")
    flags = ["--product", "Pipit", "--seed", "battery", "--spec", "spec.txt", "--expert", "camera", "--expert", "wifi"]
    result = json.loads(command("evaluate", "labelled.csv", *flags, "--compare", "--json").succeeded())
    ours, always, *papers = result["comparison"]
    assert [row["method"] for row in papers] == [
        *(f"Baseline({j})" for j in (1, 2, 3, 4)),
        *(f"Expert({j})" for j in (1, 2, 3)),
        *("P", "S", "PS"),
    ]
    assert {row["runs"] for row in papers} == {30}
    assert ours["mcc"] > max(row["mcc"] for row in [always, *papers])


def test_the_comparison_says_what_it_lacks(command):
    out = command("evaluate", "labelled.csv", *PAPER, "--compare").succeeded()
    assert "needs --expert" in out and "need --spec or --about" in out
    assert "--seed" in command("evaluate", "labelled.csv", "--product", "Pipit", "--compare").failed()


def test_labels_that_are_all_on_other_posts(command):
    Path("labelled.csv").write_text("text,label\nEggs and battery,yes\nEggs,no\nThe battery,\n")
    assert "`match` and `exclude`" in command("evaluate", "labelled.csv", *PAPER).failed()
