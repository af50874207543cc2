import json

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from facetwatch.facets import key_terms
from facetwatch_services.cli.keyterms import keyterms

ABSTRACT = (
    "Thermal runaway in lithium cells\n"
    "We describe a ceramic separator that delays thermal runaway. The separator was tested in pouch cells."
)
KINDS = ("solid", "liquid", "polymer", "ceramic", "aqueous", "organic")
PAPER = " ".join(f"The electrolyte was heated. Sample {i} holds a {KINDS[i % 6]} electrolyte." for i in range(200))


def test_a_short_text_is_about_its_noun_phrases():
    assert key_terms([ABSTRACT], 4) == [["thermal runaway", "lithium cells", "ceramic separator", "pouch cells"]]


def test_a_long_text_is_about_the_word_that_it_repeats():
    assert key_terms([PAPER], 1) == [["electrolyte"]]


def test_a_texts_terms_do_not_depend_on_its_neighbours():
    texts = ["", ABSTRACT, "of the", PAPER, "🙁"]
    assert key_terms(texts, 5) == [key_terms([text], 5)[0] for text in texts]


def test_a_term_is_spelt_as_in_the_text():
    assert key_terms(["A peer-review process"], 1) == [["peer-review process"]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abcde AB-#.,\n", max_size=60), max_size=4), st.integers(0, 5))
def test_any_texts_get_at_most_so_many_distinct_terms(texts, top):
    found = key_terms(texts, top)
    assert len(found) == len(texts)
    assert all(len(set(terms)) == len(terms) <= top for terms in found)


@pytest.fixture
def run(tmp_path):
    path = tmp_path / "documents.jsonl"
    path.write_text(
        f"{json.dumps({'id': 'a', 'text': ABSTRACT})}\n{{broken\n{json.dumps({'id': 7, 'text': 'of it'})}\n"
    )
    app = typer.Typer()
    app.command()(keyterms)
    return lambda *options: CliRunner().invoke(app, [str(path), *options], catch_exceptions=False)


def test_the_command_prints_a_line_a_document_and_names_what_it_skips(run, caplog):
    lines = run("--top", "2", "--json").stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {"id": "a", "terms": ["thermal runaway", "lithium cells"]},
        {"id": "7", "terms": []},
    ]
    assert "line 2" in caplog.text


def test_the_command_is_readable_without_json(run):
    assert run("--top", "2").stdout == "a: thermal runaway, lithium cells\n7: (no key terms)\n"
