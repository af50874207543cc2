import json

PAPER = "Solar panels turn light into power. Dust lowers the yield of solar panels, so solar panels need rain."
DOCUMENTS = json.dumps({"id": 7, "text": PAPER}) + '\n{"id": "cut\n{"id": "é\\u001b[2J", "text": "the of"}\n'


def test_a_line_for_each_document(command):
    outcome = command("keyterms", "-", "--top", 2, "--json", typed=DOCUMENTS.encode())
    first, second = map(json.loads, outcome.succeeded().splitlines())
    assert (first["id"], len(first["terms"]), second["terms"]) == ("7", 2, [])
    assert "solar panels" in first["terms"]
    assert "stdin line 2" in outcome.error
    assert "\x1b" not in command("keyterms", "-", typed=DOCUMENTS.encode()).succeeded()


def test_input_that_gives_nothing_is_an_error(command):
    assert "--text-column" in command("keyterms", "-", typed=b'{"id": 1, "said": "Solar panels"}\n').failed()
    assert "no posts" in command("keyterms", "-").failed()


def test_an_abstract_is_a_text(command):
    out = command("keyterms", "-", typed=f'id,title,abstract\n1,Dust,"{PAPER}"\n'.encode()).succeeded()
    assert "solar panels" in out
