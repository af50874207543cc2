import os
import random
import re
from pathlib import Path

import pytest

from facetwatch.config import Settings, load_settings
from facetwatch.config.mistakes import setting_names
from facetwatch.errors import FacetwatchError
from tests.posts.test_fuzz import mutate_bytes

DOCS = (Path(__file__).parents[2] / "docs/configuration.md").read_text(encoding="utf-8")
CLEAN = '[[products]]\nname = "Pipit 3"\nseeds = ["écran"]\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(content, **environment):
        monkeypatch.setattr(os, "environ", environment)
        (tmp_path / "facetwatch.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(tmp_path / "facetwatch.toml")

    return load


def test_every_setting_is_in_the_docs():
    named = set(re.findall(r"`([\w.]+)`", DOCS))
    assert [name for name in setting_names(Settings) if not {name, name.partition(".")[2]} & named] == []


def test_the_example_in_the_docs_loads_with_paths_from_its_folder(load, tmp_path):
    example = re.search(r"```toml\n(.*?)```", DOCS, re.DOTALL)[1]
    assert load(example).product().specs == (tmp_path / "docs/spec-sheet.pdf",)


@pytest.mark.parametrize(
    "saved",
    [CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), CLEAN.replace("\n", "\r\n"), CLEAN.replace(" 3", "\xa03 ")],
)
def test_how_it_was_saved_changes_nothing(load, saved):
    assert load(saved) == load(CLEAN)


def test_the_environment_overrides_one_key_of_a_table(load):
    kafka = load("kafka = {partitions = 2, topic_prefix = 'ours'}", FACETWATCH_KAFKA__PARTITIONS="9").kafka
    assert (kafka.partitions, kafka.topic_prefix) == (9, "ours")
    assert load("retention_days = 3", FACETWATCH_RETENTION_DAYS="").retention_days == 3


@pytest.mark.parametrize(
    ("content", "environment", "message"),
    [
        ("[redis]\npasword = 'hush'", {}, "redis.pasword: unknown key; did you mean password"),
        ("[web]\nretention_days = 3", {}, "above the first"),
        ("[products]\nname = 'hush'", {}, r"\[\[products\]\]"),
        ("[[products]]\nname = 'P'\nseeds = 'hush'", {}, r"seeds = \["),
        ('products = [{name = " \\u001f"}]', {}, "at least 1 character"),
        ("products = [{name = 'P'}, {name = 'p'}]", {}, "same name"),
        ("redis.password = hush", {}, "line 1.*in quotes"),
        ("redis.password = “hush”", {}, "straight quotes"),
        ('redis.ca_file = "C:\\Users\\hush"', {}, "single quotes"),
        ("kafka.password = 'hush'", {}, "security_protocol"),
        ("alerts.alertmanager_url = 'hush:9093'", {}, "http://"),
        ("name = 'é'".encode("cp1252"), {}, "as UTF-8"),
        ("a = " + "[" * 9999, {}, "not valid TOML"),
        ("", {"FACETWATCH_REDDIS__URL": "hush"}, "did you mean FACETWATCH_REDIS__URL"),
        ("", {"FACETWATCH_REDIS__PASWORD": "hush"}, "did you mean password"),
        ("", {"FACETWATCH_PRODUCTS": "hush"}, "JSON"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_explained_without_its_value(load, content, environment, message):
    with pytest.raises(FacetwatchError, match=message) as error:
        load(content, **environment)
    assert "hush" not in str(error.value)


def test_secrets_are_not_shown(load):
    names = ["REDIS__PASSWORD", "REDIS__URL", "WEB__TOKEN", "COLLECT__X__TOKEN", "COLLECT__MASTODON__TOKEN"]
    settings = load(
        "kafka = {security_protocol = 'SASL_SSL', username = 'me', password = 'hush'}\n"
        "alerts.alertmanager_url = 'https://me:hush@example.com'",
        **{f"FACETWATCH_{name}": "hush" for name in names},
    )
    assert "hush" not in repr(settings) + settings.model_dump_json()


def test_a_variable_with_one_underscore_gets_a_warning(load, caplog):
    assert load("", FACETWATCH_WEB_PORT="tcp://10.0.0.1:80").web.port == 8080
    assert "The setting is FACETWATCH_WEB__PORT" in caplog.text


def test_a_tilde_is_a_home_only_if_there_is_one(load, tmp_path):
    specs = load("products = [{name = 3, specs = ['~/spec.txt', '~spec.txt']}]", HOME="/home/ana").product("3").specs
    assert specs == (Path("/home/ana/spec.txt"), tmp_path / "~spec.txt")


def test_a_damaged_config_is_read_or_refused(load):
    rng, example = random.Random(0), re.search(r"```toml\n(.*?)```", DOCS, re.DOTALL)[1].encode()
    for _ in range(100):
        try:
            load(mutate_bytes(example, rng))
        except FacetwatchError as error:
            assert "facetwatch.toml" in str(error)


def test_a_watched_term_that_could_never_be_found_is_refused(tmp_path):
    (path := tmp_path / "facetwatch.toml").write_text('[[products]]\nname = "P"\nwatch = ["fire", "🔥"]', "utf-8")
    with pytest.raises(FacetwatchError, match="watch: each term needs a word"):
        load_settings(path)
