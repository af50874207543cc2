import json
from pathlib import Path

from facetwatch.config import Product, load_settings


def test_the_config_says_what_the_flags_said(command):
    Path("spec.txt").write_text("A battery")
    name = 'Pipit "3" \\ Größe'
    flags = ["--product", name, "--alias", "Pipit", "--spec", "spec.txt", "--field", "firmware", "--date-order", "dmy"]
    assert "--config 'my settings/p.toml'" in command("init", *flags, "--config", "my settings/p.toml").succeeded()
    settings = load_settings(Path("my settings/p.toml"))
    assert settings.products == (Product(name=name, aliases=("Pipit",), specs=("my settings/../spec.txt",)),)
    assert (settings.input.fields, settings.input.date_order) == (("firmware",), "dmy")


def test_seeds_are_suggested_from_a_sample(command, feed):
    Path("sample.json").write_text(json.dumps(feed[:300]))
    out = command("init", "sample.json", "--product", "Pipit", "--alias", "phone", "--seed", "wallet").succeeded()
    given, *suggested = load_settings(Path("facetwatch.toml")).product().seeds
    assert given == "wallet" and len(suggested) <= 5
    assert {"battery", "camera", "screen"} & set(suggested)
    assert ", ".join(suggested) in out


def test_a_config_is_replaced_only_by_force(command):
    command("init", "--product", "Pipit").succeeded()
    assert "--force" in command("init", "--product", "Wren").failed()
    assert load_settings(Path("facetwatch.toml")).product().name == "Pipit"
    command("init", "--product", "Wren", "--force").succeeded()
    assert load_settings(Path("facetwatch.toml")).product().name == "Wren"


def test_only_a_person_is_asked_for_the_name(command):
    assert "--product NAME" in command("init").failed()
    command("init", typed=b"Pipit\n", terminal=True).succeeded()
    assert load_settings(Path("facetwatch.toml")).product().name == "Pipit"


def test_the_environment_stays_out_of_the_file(command):
    environment = {"FACETWATCH_REDIS__PASSWORD": "hush", "FACETWATCH_PRODUCTS": '[{"name": "Wren"}]'}
    command("init", "--product", "Pipit", **environment).succeeded()
    assert "hush" not in Path("facetwatch.toml").read_text()
    assert load_settings(Path("facetwatch.toml")).product().name == "Pipit"


def test_a_failure_writes_nothing(command):
    Path("empty.csv").write_text("text\n")
    assert "none.pdf" in command("init", "--product", "Pipit", "--spec", "none.pdf").failed()
    assert "no posts" in command("init", "empty.csv", "--product", "Pipit").failed()
    assert "Cannot write" in command("init", "--product", "Pipit", "--config", "empty.csv/p.toml").failed()
    assert [path.name for path in Path().iterdir()] == ["empty.csv"]
