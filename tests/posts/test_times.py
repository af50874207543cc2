from datetime import UTC, datetime

import polars as pl
import pytest

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts import formats
from facetwatch.posts.times import parse_times

WHEN = datetime(2024, 3, 13, 15, 5, tzinfo=UTC)
SPELLINGS = [
    *("2024-03-13T15:05:00Z", "2024-03-13T15:05:00.000000Z", "2024-03-13 15:05:00", "2024-03-13T15:05"),
    *("2024-03-13T17:05:00+02:00", "2024-03-13 10:05:00-0500", "2024-03-13 15:05:00+00", "20240313T150500Z"),
    *("2024-03-13 15:05:00 UTC", "2024-03-13 15:05:00.0", "2024/03/13 15:05", "2024-03-13 16:05:00 +0100 CET"),
    *("Wed Mar 13 15:05:00 +0000 2024", "Wed, 13 Mar 2024 11:05:00 EDT", "Wed Mar 13 15:05:00 UTC 2024"),
    *("Wed Mar 13 2024 16:05:00 GMT+0100 (Central European Time)", "March 13th, 2024 at 3:05 p.m."),
    *("13/03/2024 15:05", "3/13/24 3:05\u202fPM", "13.03.2024, 15:05:00", "13-Mar-24 15:05", "2024年3月13日 15:05"),
    *("1710342300", "1710342300.0", "1710342300000", "1710342300000000", "1710342300000000000"),
    *("45364.62847222222", "20240313150500"),
]


def test_every_spelling_alone_and_mixed():
    expected = int(WHEN.timestamp() * 1000)
    for spelling in SPELLINGS:
        assert parse_times(pl.Series([spelling]), InputSettings()).item() == expected, spelling
    assert parse_times(pl.Series([None, *SPELLINGS]), InputSettings()).to_list() == [None] + [expected] * len(SPELLINGS)


@pytest.mark.parametrize(
    "spelling", ["soon", "2024-02-30", "0001-01-01T00:00:00Z", "2024-03-13 25:00", "13/03/2024 10:00 IST", "7", "10:00"]
)
def test_an_unreadable_time_rejects_its_record_only(records, spelling):
    batch = records({"text": "a", "created_at": spelling}, {"text": "b", "created_at": "NA"})
    assert batch.posts.select("text", "created_at").rows() == [("b", None)]
    assert "--time-format" in batch.rejected[0].reason


def test_a_time_format_is_followed(records):
    batch = records({"text": "a", "date": "15h05 13|03|2024"}, time_format="%Hh%M %d|%m|%Y")
    assert batch.posts["created_at"].item() == WHEN


def test_on_kafka_a_date_never_depends_on_its_neighbours(records):
    posts = {"text": "a", "date": "01/02/2024"}, {"text": "b", "date": "13/02/2024"}
    assert ["--date-order" in rejection.reason for rejection in records(*posts).rejected] == [True]
    assert records(*posts, date_order="dmy").posts["created_at"].dt.day().to_list() == [1, 13]


@pytest.mark.parametrize(("proof", "month"), [("13/02/2024", 2), ("02/13/2024", 1)])
def test_a_later_batch_settles_the_order_of_a_file(file, monkeypatch, proof, month):
    monkeypatch.setattr(formats, "BATCH_RECORDS", 2)
    posts = file("a.csv", "text,date\n" + "a,01/02/2024\n" * 5 + f"b,{proof}\nc,01/02/2024\n").posts
    assert posts["created_at"].dt.month().to_list() == [month] * 5 + [2, month]


@pytest.mark.parametrize(
    "rows", ["a,01/02/2024\n", "a,01/02/2024\nb,13/02/2024\nc,02/13/2024\n", "a,Thu 01 / 02 / 2024\n"]
)
def test_an_ambiguous_file_names_the_line_and_the_flag(file, rows):
    with pytest.raises(FacetwatchError, match=r"a\.csv line 2: .*2024.*--date-order"):
        file("a.csv", "text,date\n" + rows)


def test_dotted_dates_follow_the_file_when_it_is_month_first(file):
    assert file("a.csv", "text,date\na,01.02.2024\n").posts["created_at"].dt.month().to_list() == [2]
    assert file("a.csv", "text,date\na,01.02.2024\nb,01.13.2024\n").posts["created_at"].dt.month().to_list() == [1, 1]


def test_date_and_time_in_two_columns(file):
    assert file("a.csv", "Date,Time,Text\n13/03/2024,3:05 PM,a\n").posts["created_at"].item() == WHEN
