import csv
import gzip
import io
import json
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts import files, formats, json_files
from facetwatch.posts.files import read_file, read_long_texts
from facetwatch.posts.limits import Limits

HEADER = ["Id", "Date (UTC)", "Author", "Full Text", "Firmware"]
ROWS = [
    ["1767851234567890123", "2024-03-13 10:00:00", "ana", "It died; again, at the café {", "2"],
    ["1767851234567890124", "2024-03-13 10:05:00", "zoë", 'She said "hello"\non two lines', "3"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(post) + "\n" for post in OBJECTS)
EXPECTED = [
    (id_, datetime.fromisoformat(time).replace(tzinfo=UTC), author, text, f'{{"firmware":"{firmware}"}}')
    for id_, time, author, text, firmware in ROWS
]


def table(delimiter=",", rows=(HEADER, *ROWS), **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for place, value in cells.items():
            sheet[place] = value
    book.save(content := io.BytesIO())
    return content.getvalue()


def sheet(rows, top=1, columns="ABCDE"):
    return {f"{c}{n}": cell for n, row in enumerate(rows, top) for c, cell in zip(columns, row, strict=False)}


def parquet(frame):
    frame.write_parquet(content := io.BytesIO())
    return content.getvalue()


def zipped():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", table())
    return content.getvalue()


TYPED = [[id_, datetime.fromisoformat(time), author, text, int(firmware)] for id_, time, author, text, firmware in ROWS]
FRAME = pl.DataFrame(TYPED, schema=HEADER, orient="row").with_columns(pl.col("Id").cast(pl.Int64))
SAME = {
    "plain.csv": table(),
    "semicolons.csv": table(";").encode("utf-8-sig"),
    "pipes.csv": table("|", quoting=csv.QUOTE_ALL),
    "titles.csv": "sep=,\nReport:,Mentions\nDate:,2024-03-14\nDescription,All of them\n\n" + table() + ",,,,\n\n",
    "joined.csv": table(rows=[HEADER, ROWS[0]]) + "\ufeff" + table(rows=[HEADER, ROWS[1]]),
    "old-mac.csv": table(lineterminator="\n").replace("\n", "\r"),
    "unicode.txt": table("\t").encode("utf-16"),
    "table.tsv.gz": gzip.compress(table("\t").encode()),
    "lines.jsonl": LINES,
    "powershell.json": LINES.replace("\n", "\r\n").encode("utf-16"),
    "array.json": json.dumps(OBJECTS),
    "indented.json": json.dumps(OBJECTS, indent=2),
    "pages.jsonl": "".join(json.dumps([post]) + "\n" for post in OBJECTS),
    "from-jq.json": "".join(json.dumps(post, indent=2) + "\n" for post in OBJECTS),
    "wrapped.json": json.dumps({"count": 2, "result": {"reviews": OBJECTS}}, indent=1),
    "pandas.json": json.dumps({name: dict(enumerate(column)) for name, *column in zip(HEADER, *ROWS, strict=True)}),
    "described.json": json.dumps({"description": "March", "message": "ok", "reviews": OBJECTS}),
    "book.xlsx": workbook(
        Cover=sheet([["Description"], ["March"]]), Posts=sheet([["Title"], [], HEADER, *TYPED], 3, "CDEFG")
    ),
    "sheets.xlsx": workbook(One=sheet([HEADER, TYPED[0]]), Two=sheet([HEADER, TYPED[1]])),
    "flat[1].parquet": parquet(FRAME),
    "zoned.parquet": parquet(FRAME.with_columns(pl.col(HEADER[1]).dt.convert_time_zone("Asia/Tokyo"), tags=["a"])),
}


def essentials(posts):
    return posts.select("id", "created_at", "author", "text", "fields").rows()


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_posts(file, name):
    batch = file(name, SAME[name], fields=["firmware"])
    assert (essentials(batch.posts), batch.rejected) == (EXPECTED, [])


@pytest.mark.parametrize("name", SAME)
def test_and_so_does_standard_input(monkeypatch, name):
    content = SAME[name].encode() if isinstance(SAME[name], str) else SAME[name]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    batches = read_file(Path("-"), InputSettings(fields=["firmware"]))
    assert essentials(pl.concat(batch.posts for batch in batches)) == EXPECTED


def test_plain_text_is_a_post_a_line(file):
    lines = ['"Great", he said', "[update] still broken, message, again", "{sigh}"]
    assert file("a.txt", "\n\n".join(lines)).posts["text"].to_list() == lines
    assert file("a.txt", "\n".join(lines[1:])).posts["text"].to_list() == lines[1:]


def test_one_column_keeps_its_commas(file):
    assert file("a.csv", 'text\nslow, hot\n"a ""b"""\n').posts["text"].to_list() == ["slow, hot", 'a "b"']


def test_made_up_ids_differ_between_files_of_one_name_and_hide_the_folder(file):
    first, second, again = (
        file("a.csv", f"text,date\nsame,2024-03-{day}\n").posts["id"].item() for day in (13, 14, 13)
    )
    assert first == again != second
    assert first.startswith("a.csv:2:")


def test_a_bad_row_costs_only_itself(file):
    rows = ['1,"open', "2,fine", '3,"quoted"', "4,one,too many", "5,", '6,"a" b', "7,caf\udce9", '8,"cut']
    batch = file("a.csv", "\n".join(["id,text", *rows]).encode(errors="surrogateescape"))
    assert batch.posts.select("id", "text").rows() == [("2", "fine"), ("3", "quoted"), ("6", "a b")]
    causes = {2: "quote", 5: "3 cells", 6: "empty", 8: "--encoding", 9: "quote"}
    assert [rejection.where for rejection in batch.rejected] == [f"a.csv line {line}" for line in causes]
    assert all(cause in rejection.reason for cause, rejection in zip(causes.values(), batch.rejected, strict=True))


def test_tabs_without_quoting(file):
    texts = ['"Best" phone', '"never closed', "fine"]
    assert file("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)).posts["text"].to_list() == texts


def test_a_named_encoding(file):
    assert essentials(file("a.csv", table().encode("cp1252"), encoding="cp1252", fields=["firmware"]).posts) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "when,said\n2024-03-13,comment\n", {}, "found: when, said.*--text-column"),
        ("a.csv", "write to jo@example.com,1\n", {}, r"found: write to \[email\]"),
        ("a.csv", table(), {"time_column": "when"}, 'no column "when" for --time-column'),
        ("a.parquet", parquet(FRAME.drop("Full Text")), {}, "--text-column"),
        ("a.parquet", parquet(FRAME)[:200], {}, "as Parquet"),
        ("a.xlsx", SAME["book.xlsx"][:200], {}, "as a workbook"),
        ("a.xlsx", workbook(Far={"A1": "text", "XFD1048576": "x"}), {}, "stray"),
        ("a.zip", zipped(), {}, "unzip"),
        ("a.pdf", b"%PDF-1.7", {}, "is a PDF file"),
        ("a.bin", bytes(range(256)) * 8, {}, "is not text"),
        ("a.gz", b"\x1f\x8b not gzip", {}, "Cannot read"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_says_why(file, name, content, options, message):
    with pytest.raises(FacetwatchError, match=message):
        file(name, content, **options)


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "gone.csv", tmp_path):
        with pytest.raises(FacetwatchError, match="Cannot read"):
            next(read_file(path, InputSettings()))


def test_a_misspelt_field_is_reported(file, warned):
    file("a.csv", table(), fields=["firmware", "regoin"])
    assert ["regoin" in message for message in warned()] == [True]


@pytest.mark.parametrize(("role", "row"), [("id", "7,,post {0}"), ("author", "{0},desk,post {0}")])
def test_a_column_that_would_make_most_posts_copies_is_reported_and_can_be_set_aside(file, warned, role, row):
    content = "\n".join(["id,author,text", *map(row.format, range(30))])
    assert file("a.csv", content, **{f"{role}_column": "none"}).posts[role].drop_nulls().is_unique().all()
    assert not warned()
    file("a.csv", content)
    assert [f"--{role}-column" in message for message in warned()] == [True]


@pytest.mark.parametrize(
    ("settings", "texts"),
    [
        ({}, ["No sync\nSee above", "Q&A is slow", "It broke today", "Fine"]),
        ({"title_column": "none"}, ["See above", "It broke today", "Fine"]),
        ({"text_column": "description"}, ["See above", "It broke today", "Fine"]),
        ({"fields": ["subject"]}, ["See above", "It broke today", "Fine"]),
    ],
)
def test_a_title_is_part_of_its_post(file, settings, texts):
    content = "Subject,Description\nNo sync,<p>See above</p>\nQ&amp;A is slow,\nIt broke…,It broke today\nN/A,Fine\n"
    assert file("a.csv", content, **settings).posts["text"].to_list() == texts


def test_a_title_that_many_posts_share_is_left_out_unless_it_is_asked_for(file, warned):
    content = "\n".join(["subject,body", "No sync,help", "Web form,", *(f"Web form,post {n}" for n in range(30))])
    assert file("a.csv", content).posts["text"][:3].to_list() == ["No sync\nhelp", "Web form", "post 0"]
    assert ["--title-column" in message for message in warned()] == [True]
    assert file("a.csv", content, title_column="subject").posts["text"][2] == "Web form\npost 0"


def test_a_cut_file_keeps_what_came_before(file):
    many = [{"id": number, "text": f"post {number**3}"} for number in range(2_000)]
    lines = gzip.compress("".join(json.dumps(post) + "\n" for post in many).encode())
    for name, content in (("a.jsonl.gz", lines[: len(lines) // 2]), ("a.json", json.dumps(many)[:50_001])):
        batch = file(name, content)
        assert batch.posts["id"].cast(int).to_list() == list(range(len(batch.posts)))
        assert (len(batch.posts) > 900, len(batch.rejected)) == (True, 1)


@pytest.mark.parametrize("first", ['{"text": "a", "x": {', '[{"te', "junk"])
def test_json_lines_survive_a_broken_first_line(file, first):
    batch = file("a.jsonl", f"{first}\n{LINES}")
    assert (len(batch.posts), len(batch.rejected)) == (2, 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": "HUGE"}\n{"text": "b"}\n'),
        ("a.json", '[{"text": "a"}, {"text": "HUGE"}, {"text": "b"}]'),
        ("a.csv", "id,text\n1,a\n2,HUGE\n3,b\n"),
        ("a.txt", "a\nHUGE\nb\n"),
    ],
)
def test_a_huge_record_is_skipped(file, monkeypatch, name, content):
    monkeypatch.setattr(files, "POSTS", Limits(record_mib=1, text_chars=100))
    batch = file(name, content.replace("HUGE", "x" * (5 << 20)))
    assert batch.posts["text"].to_list() == ["a", "b"]
    assert ["larger than 1 MiB" in rejection.reason for rejection in batch.rejected] == [True]


def test_batches_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "BATCH_RECORDS", 4)
    (path := tmp_path / "a.jsonl").write_text(LINES * 5)
    assert [len(batch.posts) for batch in read_file(path, InputSettings())] == [4, 4, 2]


def test_documents_may_be_long_and_badly_dated(file):
    paper = json.dumps({"text": "word " * 100_000, "date": "spring 1998"})
    assert len(file("a.jsonl", paper, reader=read_long_texts).posts) == 1


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.recursive(st.text('{}[]"\\,a\n'), lambda inner: st.dictionaries(st.text('}"a'), inner)), max_size=4),
    st.sampled_from([None, 1]),
    st.integers(1, 9),
)
def test_an_array_splits_into_its_items_wherever_blocks_end(items, indent, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "_BLOCK_CHARS", block)
        values = json_files.split_values(io.StringIO(json.dumps(items, indent=indent)), 10_000)
        assert [json.loads(value) for _, value in values] == items


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from(list(SAME)), st.lists(st.tuples(st.integers(0), st.integers(0, 9), st.binary(max_size=3))))
def test_a_damaged_file_never_crashes_the_reader(file, name, edits):
    content = bytearray(SAME[name].encode() if isinstance(SAME[name], str) else SAME[name])
    for place, length, replacement in edits:
        start = place % (len(content) + 1)
        content[start : start + length] = replacement
    try:
        batch = file(name, bytes(content), fields=["firmware"])
    except FacetwatchError as error:
        assert name in str(error)
    else:
        assert not batch.posts["id"].has_nulls()
        json.dumps([vars(rejection) for rejection in batch.rejected], ensure_ascii=False).encode()
