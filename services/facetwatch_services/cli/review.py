"""`facetwatch review`: yes or no on the terms that the learner is least sure of."""

import os
import re
import shlex
from collections import Counter
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from facetwatch.config import Product, load_settings
from facetwatch.errors import FacetwatchError
from facetwatch_services.cli.options import DEFAULT_CONFIG, Config, Finished, ProductName, analysis_from
from facetwatch_services.cli.terminal import printable

if TYPE_CHECKING:
    from facetwatch.review import Question

Answer = Literal["seeds", "block", "skip", "quit"]
ANSWERS: dict[str, Answer] = {"yes": "seeds", "no": "block", "skip": "skip", "quit": "quit"}
EXCERPT_CHARS, WIDTH = 180, 100


def review(
    product: ProductName = None,
    config: Config = None,
    finished: Finished = None,
    terms: Annotated[int, typer.Option(min=1, metavar="N", help="How many terms to ask about.")] = 20,
) -> None:
    """Say which doubtful terms are features. Each answer is saved in the config at once, as a seed or a block."""
    from facetwatch.config.editing import add_term, create_config, first_config
    from facetwatch.review import questions

    path = config or DEFAULT_CONFIG
    analysis = analysis_from(config, finished)
    chosen = _as_configured(analysis.settings.product(product), path)
    if not (asked := questions(analysis, chosen, terms)):
        print(f"No term of {printable(chosen.name)} is in doubt.")
        return
    print(f"Does the term name a feature of {printable(chosen.name)}: a part, a function or a quality?")
    saved = Counter[str]()
    for number, question in enumerate(asked, 1):
        answer = _ask(question, f"{number}/{len(asked)}")
        if answer == "quit":
            break
        if answer != "skip":
            if not path.exists():
                create_config(path, first_config(chosen, {}, path.parent))
                print(f"Wrote {path}. If you gave `analyze` documents or column names, add them to it.")
            add_term(path, chosen.name, answer, question.term)
            saved[answer] += 1
    if not saved:
        print("\nNothing was saved.")
        return
    print(f"\nSaved in {path}: {saved['seeds']} added to the seeds, {saved['block']} blocked.")
    again = f"To use them: facetwatch analyze FILE... --config {shlex.quote(str(path))}"
    print(again if finished else "Services that run on this file use them within seconds.")


def _as_configured(product: Product, path: Path) -> Product:
    """Find out before the first question whether the answers would have any effect."""
    if os.environ.get("FACETWATCH_PRODUCTS"):
        raise FacetwatchError(f"FACETWATCH_PRODUCTS would override the answers. Move the products into {path}.")
    if not path.exists():
        return product
    for configured in load_settings(path).products:
        if configured.name.casefold() == product.name.casefold():
            return configured.model_copy(update={"name": product.name})
    raise FacetwatchError(f"{path} has no product called {product.name}. Add it, or name a new file with --config.")


def _ask(question: "Question", place: str) -> Answer:
    state = "now a keyword" if question.is_keyword else "not now a keyword"
    typer.echo(f"\n{place}  {typer.style(printable(question.term), bold=True)}  ({question.posts:,} posts, {state})")
    for text in question.examples:
        print(fill(f"“{_excerpt(text, question.term)}”", WIDTH, initial_indent="  ", subsequent_indent="   "))
    try:
        while True:
            typed = input("[y]es, [n]o, [s]kip or [q]uit? ").strip().lower() or "skip"
            if answer := next((answer for word, answer in ANSWERS.items() if word.startswith(typed)), None):
                return answer
    except (EOFError, KeyboardInterrupt):
        print()
        return "quit"


def _excerpt(text: str, term: str) -> str:
    """The part of a long post that holds the term, in whatever inflection."""
    text = " ".join(printable(text).split())
    found = re.search(re.escape(term), text, re.I) or re.search(re.escape(term[:4]), text, re.I)
    start = max(0, min((found.start() if found else 0) - EXCERPT_CHARS // 2, len(text) - EXCERPT_CHARS))
    end = start + EXCERPT_CHARS
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
