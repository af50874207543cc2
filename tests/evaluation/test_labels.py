import pytest

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.evaluation.labels import read_labelled


@pytest.fixture
def read(tmp_path):
    def read(content, name="labelled.csv", **options):
        (tmp_path / name).write_text(content)
        return read_labelled(tmp_path / name, InputSettings(), **options)

    return read


@pytest.mark.parametrize(
    ("yes", "no"), [("yes", "no"), (" Y", "N "), ("TRUE", "FALSE"), ("1.0", "0.0"), ("WAHR", "FALSCH")]
)
def test_spellings_of_yes_and_no(read, yes, no):
    labelled = read(f"text,Is Feature?\na,{yes}\nb,{no}\nc,\nd,N/A\n")
    assert labelled.labels.to_list() == [True, False, None, None]
    assert labelled.posts["fields"].null_count() == 4


def test_json_values(read):
    lines = '{"text": "a", "label": true}\n{"text": "b", "label": 0}\n{"text": "c"}\n'
    assert read(lines, "labelled.jsonl").labels.to_list() == [True, False, None]


def test_the_users_own_column_and_words(read):
    labelled = read("text,label,topic\na,1,Battery\nb,0,shares\nc,1,\n", column="topic", yes=["battery"])
    assert labelled.labels.to_list() == [True, False, None]


def test_a_rejected_row_does_not_shift_the_labels(read):
    labelled = read("text,label\n,no\na,yes\nb,no\n")
    assert list(zip(labelled.posts["text"], labelled.labels, strict=True)) == [("a", True), ("b", False)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,mark\na,yes\n", "no labels.*--label-column"),
        ("text,label\na,yes\nb,maybe\n", '"maybe".*--yes'),
        ("text,label\na,yes\nb,\n", "means yes.*A blank is not a no"),
        ("text,label,gold\na,yes,no\nb,no,no\n", '"gold", "label".*--label-column'),
    ],
)
def test_labels_that_cannot_be_used(read, content, message):
    with pytest.raises(FacetwatchError, match=message):
        read(content)
