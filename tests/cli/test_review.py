import re
from pathlib import Path

from facetwatch.config import load_settings

CONFIG = Path("facetwatch.toml")


def asked(outcome):
    return re.findall(r"^\d+/\d+  (.+?)  \(", outcome.succeeded(), re.MULTILINE)


def test_answers_are_saved_and_not_asked_again(command, results):
    outcome = command("review", "--from", results[0], "--terms", 4, typed=b"y\nwhat\nNO\n\nq\n")
    yes, no, skipped, _ = asked(outcome)
    assert "1 added to the seeds, 1 blocked" in outcome.out
    product = load_settings(CONFIG).product()
    assert (product.name, product.seeds, product.block) == ("Pipit 3", ("battery", yes), ("camera", no))
    assert asked(command("review", "--from", results[0])) == [skipped]


def test_the_file_keeps_its_comments_and_its_other_products(command, results):
    before = '# Ours\r\n[[products]]\r\nname = "Wren"\r\n\r\n[[products]]\r\nname = "pipit 3"  # The new one\r\n'
    CONFIG.write_bytes(before.encode())
    first, _ = asked(command("review", "--from", results[0], typed=b"yes\n"))
    assert CONFIG.read_bytes().decode() == f'{before}seeds = ["{first}"]\r\n'


def test_no_answer_writes_no_file(command, results):
    assert "Nothing was saved" in command("review", "--from", results[0], typed=b"s\n").succeeded()
    assert not CONFIG.exists()


def test_answers_that_would_have_no_effect_are_not_asked_for(command, results):
    overridden = command("review", "--from", results[0], FACETWATCH_PRODUCTS='[{"name": "Pipit 3"}]')
    assert "FACETWATCH_PRODUCTS would override" in overridden.failed()
    CONFIG.write_text('products = [{name = "Wren"}]')
    assert "no product called Pipit 3" in command("review", "--from", results[0]).failed()


def test_before_anything_is_learned(command, redis_server):
    CONFIG.write_text(f'redis = {{url = "{redis_server.url}", key_prefix = "unused"}}\nproducts = [{{name = "Wren"}}]')
    assert "Nothing has been learned about Wren" in command("review").failed()
