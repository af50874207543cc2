"""X's stream rules, made from the products and kept in step with them."""

import logging
import re
from collections.abc import Sequence
from typing import Any

import httpx

from facetwatch.config import Product
from facetwatch.config.feeds import XSettings
from facetwatch.errors import FacetwatchError

log = logging.getLogger(__name__)

_PATH = "/2/tweets/search/stream/rules"
MAX_RULE_CHARS = 512  # A stream takes longer rules, but each also serves as a search that fills gaps.


def rules_for(products: Sequence[Product], settings: XSettings) -> list[str]:
    """A rule for each product, or several where its names do not fit in one.

    >>> rules_for([Product(name="Pixel 9", exclude=["art"])], XSettings())
    ['("Pixel 9" OR #Pixel9) -"art" -is:retweet']
    """
    rules = []
    for product in products:
        filters = [f"-{_quoted(term)}" for term in product.exclude]
        filters += ["" if settings.reposts else "-is:retweet", settings.operators]
        groups: list[list[str]] = [[]]
        for term in product.search_terms:
            hashtag = "#" + re.sub(r"\W", "", term)
            for spelling in (
                [_quoted(term), hashtag] if " " in term and re.search(r"[^\W\d]", term) else [_quoted(term)]
            ):
                if groups[-1] and len(_rule([*groups[-1], spelling], filters)) > MAX_RULE_CHARS:
                    groups.append([])
                groups[-1].append(spelling)
        rules += [_rule(group, filters) for group in groups]
        if any(len(rule) > MAX_RULE_CHARS for rule in rules):
            raise FacetwatchError(
                f"X's rule for {product.name} is over {MAX_RULE_CHARS} characters. "
                "Shorten its `exclude` list or collect.x.operators."
            )
    return list(dict.fromkeys(rules))


def install_rules(api: httpx.Client, rules: list[str], tag: str) -> None:
    """Make the rules with our tag be these. The app's other rules are someone else's, and stay."""
    present = api.get(_PATH).json().get("data") or []
    unwanted = [rule for rule in present if rule["value"] not in rules]
    if stale := [rule["id"] for rule in unwanted if rule.get("tag") == tag]:
        _change(api, {"delete": {"ids": stale}})
    if missing := [rule for rule in rules if rule not in {other["value"] for other in present}]:
        _change(api, {"add": [{"value": rule, "tag": tag} for rule in missing]})
        log.info("Added rules to X's stream: %s", "; ".join(missing))
    if others := len(unwanted) - len(stale):
        log.warning("This X app has %d other stream rules. Their posts are billed, and count towards the cap.", others)


def _change(api: httpx.Client, change: dict[str, Any]) -> None:
    if errors := api.post(_PATH, json=change).json().get("errors"):  # X answers 200 even so.
        raise FacetwatchError(f"X refused a stream rule: {str(errors[0])[:500]}. Check collect.x.operators.")


def _rule(spellings: list[str], filters: list[str]) -> str:
    either = " OR ".join(spellings)
    return " ".join(filter(None, [f"({either})" if len(spellings) > 1 else either, *filters]))


def _quoted(term: str) -> str:
    """In quotes, a name such as "OR" or "from:me" is words and not an operator."""
    return '"' + " ".join(re.sub(r'["\\]', " ", term).split()) + '"'
