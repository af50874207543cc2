"""Seeded fuzzing of the readers. FUZZ_ROUNDS=20000 makes it a long run."""

import gzip
import io
import json
import os
import random
import zipfile

import polars as pl
import pytest

from facetwatch.config.inputs import InputSettings
from facetwatch.errors import FacetwatchError
from facetwatch.posts import times
from facetwatch.posts.records import write_records
from tests.posts.test_files import SAME
from tests.posts.test_times import SPELLINGS

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
PIECES = [
    *(bytes([byte]) for byte in b'"\\{}[],;|\t\r\n\0:<>&-/09AZ\xff '),
    *(b"\\ud83d", b"\\u0000", b"\xef\xbb\xbf", b"\xe2\x80\xa8", b"null", b"NaN", b"1e999", b"9" * 30, b"&#xD800;"),
]
ODD_VALUES = [
    *(None, True, 0, -1, 2**63, 10**30, 1e308, 0.5, "", " ", "\ud83d", "\0", "&#0;", "<p></p>", "<br>", "a@b.cd"),
    *("9999-12-31T23:59:59-14:00", "0000-00-00", "13/13/2024", "٣/٤/٢٠٢٤", "²", [], [[]], [{}], ["a"], {}, {"a": {}}),
    *({"text": "a"}, [{"text": "a"}], {"0": "a"}, {"$date": {"$numberLong": "1"}}, {"id": {"id": []}}),
]
TWEET = {"id_str": "1", "text": "a", "created_at": SPELLINGS[12], "user": {"screen_name": "b"}, "lang": "en"}
X_POST = {"id": "1", "text": "a", "author_id": "2", "referenced_tweets": [{"type": "retweeted", "id": "3"}]}
STATUS = {"uri": "u", "content": "<p>a</p>", "account": {"acct": "b"}, "visibility": "public", "spoiler_text": "c"}
LINK = {"index": {"byteStart": 0, "byteEnd": 3}, "features": [{"uri": "https://a.b"}]}
SKEET = {"collection": "app.bsky.feed.post", "operation": "create", "rkey": "r"}
RECORDS = [
    {"id": 1, "text": "a", "date": "2024-03-13", "time": "10:00", "user": {"name": "b"}, "url": "https://a.b"},
    {"facetwatch": True, "id": "1", "text": "a", "fields": {"lang": "en"}, "deleted": False, "created_at": 1e9},
    TWEET | {"retweeted_status": TWEET | {"extended_tweet": {"full_text": "c"}}},
    {"delete": {"status": {"id_str": "1"}, "timestamp_ms": "1710342300000"}},
    {"data": [X_POST], "includes": {"users": [{"id": "2", "username": "b"}], "tweets": [{"id": "3", "text": "c"}]}},
    STATUS | {"reblog": STATUS, "created_at": SPELLINGS[0]},
    {"stream": ["public"], "event": "update", "payload": json.dumps(STATUS)},
    {"did": "d", "time_us": 1710342300000000, "commit": SKEET | {"record": {"text": "a.b", "facets": [LINK]}}},
    {"result": {"reviews": [{"body": "a", "lang": ["en"]}]}},
]


def mutate_bytes(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randint(0, len(content)), rng.randint(0, len(content))
        piece = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), content[other : other + rng.randint(1, 40)]])
        content[start : start + rng.choice([0, 1, len(piece), rng.randint(0, 30)])] = piece
    return bytes(content)


def mutate_file(name, content, rng):
    """Mostly inside any packing, since a checksum would stop the change at the door."""
    if name.endswith(".gz") and rng.random() < 0.8:
        return gzip.compress(mutate_bytes(gzip.decompress(content), rng))
    if name.endswith(".xlsx") and rng.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            chosen = rng.choice([part for part in old.namelist() if "sheet" in part or "book" in part or "Str" in part])
            for part in old.namelist():
                new.writestr(part, mutate_bytes(old.read(part), rng) if part == chosen else old.read(part))
        return packed.getvalue()
    return mutate_bytes(content, rng)


def mutate_value(value, rng):
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.15:
        return rng.choice(ODD_VALUES)
    value = value.copy()
    place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.15:
        del value[place]
    else:
        value[place] = mutate_value(value[place], rng)
    return value


def assert_sound(batch, records):
    """Whatever was read can be written out, and comes back the same."""
    json.dumps([vars(rejection) for rejection in batch.rejected], ensure_ascii=False).encode()
    assert not batch.posts["id"].has_nulls()
    assert batch.posts.filter(deleted=False)["text"].str.contains(r"\S").all()
    assert records(*write_records(batch.posts)).posts.drop("record").rows() == batch.posts.drop("record").rows()


@pytest.mark.parametrize("seed", range(ROUNDS // 100))
def test_a_damaged_file_is_read_or_refused_by_name(file, records, seed):
    rng = random.Random(seed)
    for name in rng.choices(list(SAME), k=100):
        content = SAME[name].encode() if isinstance(SAME[name], str) else SAME[name]
        try:
            batch = file(name, mutate_file(name, content, rng), fields=["firmware"])
        except FacetwatchError as error:
            assert name in str(error)
        else:
            assert_sound(batch, records)


@pytest.mark.parametrize("seed", range(ROUNDS // 100))
def test_a_mangled_record_costs_only_itself(records, seed):
    rng = random.Random(seed)
    values = [mutate_value(mutate_value(r, rng) if rng.random() < 0.3 else r, rng) for r in rng.choices(RECORDS, k=900)]
    values += [mutate_bytes(json.dumps(record).encode(), rng) for record in rng.choices(RECORDS, k=300)]
    batch = records(*values, {"id": "last", "text": "whole"}, fields=["lang"])
    assert batch.posts["id"][-1] == "last"
    assert_sound(batch, records)


@pytest.mark.parametrize("seed", range(ROUNDS // 100))
@pytest.mark.parametrize("order", [None, "dmy", "mdy"])
def test_the_quick_reading_of_times_agrees_with_the_careful_one(monkeypatch, order, seed):
    rng, settings = random.Random(seed), InputSettings(date_order=order)

    def mistype(spelling):
        return "".join(rng.choice("0123456789") if c.isdigit() and rng.random() < 0.1 else c for c in spelling)

    spellings = pl.Series(map(mistype, rng.choices([*SPELLINGS, "03/04/2024 12:05:00 AM", "3/4/2024 3:05 PM"], k=600)))
    quick = times.parse_times(spellings, settings)
    monkeypatch.setattr(times, "_COMMON", ())
    monkeypatch.setattr(times, "_SLASHED", {})
    careful = times.parse_times(spellings, settings)
    assert spellings.filter(careful.is_not_null() & quick.ne_missing(careful)).to_list() == []
