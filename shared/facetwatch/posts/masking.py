"""Keep contact details and card numbers out of everything that is stored or shown.

Polars picks the few texts that could hold one, and only those meet the slower rules. Every repeat in those rules is
bounded or never backtracks, so the time is linear in the text.
"""

import hashlib
import re
from collections.abc import Callable

import polars as pl

_GAP = r"[ \u00a0\u202f.\u2010-\u2013-]"
_AT = r"(?:[@\uff20]|%40)"
_SUSPECT = rf"[^\s]{_AT}[^\s.]+\.[^\s.]|[0-9](?:(?:{_GAP}|[()/]){{0,3}}[0-9]){{6}}|[０-９]"
_NARROW = str.maketrans("０１２３４５６７８９＋－（）\u3000", "0123456789+-() ")

# Scripts written without spaces are left out, or an address would take the sentence around it along.
_LETTER = r"A-Za-z\u00c0-\u024f\u0370-\u052f"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}0-9_+-])@?[{_LETTER}0-9_][{_LETTER}0-9_.'+-]{{0,63}}+(?<![.']){_AT}"
    rf"(?:[{_LETTER}0-9-]{{1,63}}+\.){{1,8}}[{_LETTER}]{{2,24}}+"
)
# @name@server is a public Mastodon handle, unless the "@" can only stand for "at": "mail me @jo.smith@example.com".
_HANDLE = re.compile(r"@\w+@(?!(?i:\w*mail|outlook|live|msn|yahoo|aol|icloud|me|proton|gmx|qq)\.).*")
_MAIL_CUE = re.compile(r"(?i)(?:mail|write|contact|reach|reply)(?: to)?(?: me| us)?:? \Z")
_CHAT_LINK = re.compile(r"(?P<before>(?:wa\.me/|t\.me/\+|[?&](?:phone|tel|mobile)=)(?:\+|%2B)?)[0-9]{7,15}\b")
_LINK_OR_NUMBER = re.compile(
    rf"(?P<link>(?:https?://|www\.)[!-~]++)|(?:[+(]{{1,2}})?[0-9](?:(?:{_GAP}|[()/]){{0,3}}[0-9]){{6,}}+"
)
_END = rf"(?!(?!http|(?i:e?xt?)\.?[ ]?[0-9])[0-9A-Za-z%]|(?:[.,:/-])[0-9](?![0-9]{{2}}{_GAP}))"
_EXPIRY = r"(?=[,:/-](?:0[1-9]|1[0-2])[/-]?(?:20)?[0-9]{2}\b)"
_CARD = re.compile(
    rf"(?:(?:4[0-9]|5[1-5]|2[2-7]|35|6[0-9])[0-9]{{2}}(?:{_GAP}{{0,3}}[0-9]{{4}}){{3}}"
    rf"|3[04678][0-9]{{2}}{_GAP}?[0-9]{{6}}{_GAP}?[0-9]{{4,5}})(?:{_END}|{_EXPIRY})"
)
_PHONE = re.compile(
    rf"""(?: \(?(?:\+|00(?=[1-9][0-9]{{0,2}}[ ]))[1-9](?:(?:{_GAP}|[()/]){{0,3}}[0-9]){{8,14}}   # +44 20 7946 0958
           | (?:1{_GAP}?)?(?:\([2-9][0-9]{{2}}\){_GAP}{{0,3}}|[2-9][0-9]{{2}}(?:{_GAP}{{1,3}}|/))
             [0-9]{{3}}{_GAP}{{0,3}}[0-9]{{4}}                                                 # (415) 555-0134
           | (?![0-9]{{2}}[./-][0-9]{{1,2}}[./-](?:[0-9]{{4}}|[0-9]{{2}}[ ])|[0-9]{{2}}[ ][0-9]{{2}}[ ]20[0-9]{{2}})
             \(?0[1-9][0-9]{{0,3}}(?:{_GAP}|[)/]){{1,3}}[0-9]{{2}}(?:{_GAP}?[0-9]){{4,6}}         # 020 7946 0958
           | \([1-9]{{2}}\){_GAP}?[2-9][0-9]{{3,4}}-[0-9]{{4}}                                   # (11) 91234-5678
           | [6-9][0-9]{{4}}[ ](?![0-9]{{2}}000)[0-9]{{5}}                                       # 98765 43210
           | 1[3-9][0-9][ -][0-9]{{4}}[ -][0-9]{{4}}                                             # 138 1234 5678
        ){_END}""",
    re.VERBOSE,
)
_ANY_PHONE = re.compile(
    rf"(?![0-9]{{1,4}}[./-][0-9]{{1,2}}[./-]|[0-9]{{4}}[ -]+(?:19|20)[0-9]{{2}}\b|[0-9]++\.|[0-9]{{1,3}}(?: 000)+\b)"
    rf"\+?[0-9](?:{_GAP}?[0-9]){{6,12}}{_END}"
)
_CALL_CUE = re.compile(
    r"\b(?:(?:call|text|ring|reach|contact|dial|sms|whatsapp|tel|fax)(?: me| us)?(?: back)?(?: at| on)?"
    r"|(?:phone|mobile|cell|telephone|my|contact)[ _]?(?:number|no|#)(?: is)?|(?:phone|mobile|cell)\"?(?=:)"
    r"|my (?:cell|mobile|phone|whatsapp|signal|telegram) is)[\s:.#\"-]{0,4}\Z",
    re.IGNORECASE,
)
# Digits that could be dialled, with no separators to say so. Orders and claims are numbered like this too.
_UNSPACED_PHONE = re.compile(rf"(?:1?[2-9][0-9]{{2}}[2-9][0-9]{{6}}|0[1-9][0-9]{{8,9}}){_END}")
_LABEL = (
    r"\b(?:order|ref|reference|case|claim|ticket|tracking|invoice|serial|imei|isbn|build|version|firmware|model|sku"
    r"|confirmation|booking|id|id_str|sn|s/n|rma|patent|error|code)s?"
)
_LABEL_BEFORE = re.compile(rf"(?:{_LABEL}(?: (?:number|no|id))?(?: is)?[\s:.#\"]{{0,4}}|[$€£¥₹]\s?)\Z", re.IGNORECASE)
_LABEL_NEARBY = re.compile(rf"{_LABEL}\b[^.!?]*\Z|[#$€£¥₹]\s?\Z", re.IGNORECASE)
# These outweigh a label: "the phone number on my order is". A bare "phone" is as likely to be what was ordered.
_PRIVATE_NEARBY = re.compile(
    r"\b(?:card|visa|mastercard|amex|(?:phone|mobile|cell|contact)[ _]?(?:number|no\b|#)|number (?:on|for)"
    r"|(?:call|ring|text|phone|reach) (?:me|us)\b|(?:mobile|cell|tel|(?:sent|texted) to)\W*\Z)[^.!?]*\Z",
    re.IGNORECASE,
)
_NUMBER_START = re.compile(r"(?<![0-9A-Za-z_])(?<![0-9][.,:-])(?<![A-Z]-)[+(0-9]|(?<=[A-Za-z])[+(]")
_CUE_CHARS = 48
_BARE_PHONE = re.compile(rf"\+?[0-9](?:{_GAP}?[0-9]){{9,14}}")


def mask(texts: pl.Series) -> pl.Series:
    """Put [email], [phone] and [card] in place of such details. Prices, dates, versions and links stay.

    >>> mask(pl.Series(["jo@example.com or +1 415 555 0134, order 112-1234567-1234567"])).item()
    '[email] or [phone], order 112-1234567-1234567'
    """
    return rewrite(texts, texts.str.contains(_SUSPECT), mask_text)


def mask_fields(names: list[str], values: list[str]) -> list[str]:
    """Mask each value in the light of its name, which tells an order_id from a phone number."""
    labelled = [re.sub(r"[\W_0-9]+", " ", name) + ": " + value for name, value in zip(names, values, strict=True)]
    return [text.partition(": ")[2] for text in mask(pl.Series(labelled, dtype=pl.String))]


def mask_links(links: pl.Series) -> pl.Series:
    """Mask the addresses in links' queries. Their paths may hold Mastodon handles, which have to stay."""
    return rewrite(links, links.str.contains(r"\?.*(?:@|%40|(?:phone|tel|mobile)=)"), mask_text)


def disguise_authors(authors: pl.Series) -> pl.Series:
    """Give a stable alias to each author who is named by an address or a number."""
    return rewrite(authors, authors.str.contains(_SUSPECT), _disguise_author)


def disguise_ids(ids: pl.Series) -> pl.Series:
    """Give a stable alias to each id that is an e-mail address, as in a survey's export."""
    return rewrite(ids, ids.str.contains("@", literal=True), lambda id_: _alias(id_) if _EMAIL.fullmatch(id_) else id_)


def rewrite(texts: pl.Series, chosen: pl.Series, change: Callable[[str], str]) -> pl.Series:
    """Apply a Python function to the chosen texts only."""
    if not chosen.any():
        return texts
    rows = chosen.arg_true()
    return texts.clone().scatter(rows, pl.Series([change(text) for text in texts.gather(rows)], dtype=pl.String))


def _disguise_author(author: str) -> str:
    if not _BARE_PHONE.fullmatch(author) and mask_text(author) == author:
        return author
    return _alias(author if "@" in author else re.sub(r"[\W_]", "", author))


def _alias(name: str) -> str:
    return "person_" + hashlib.blake2b(name.casefold().encode(), digest_size=8).hexdigest()


def mask_text(text: str) -> str:
    if re.search(_AT, text):
        text = _EMAIL.sub(_mask_email, text)
    narrow = text if text.isascii() else text.translate(_NARROW)
    masked = _LINK_OR_NUMBER.sub(_mask_numbers, _CHAT_LINK.sub(r"\g<before>[phone]", narrow))
    return text if masked == narrow else masked


def _mask_email(found: re.Match[str]) -> str:
    before = max(found.start() - _CUE_CHARS, 0), found.start()
    return found[0] if _HANDLE.fullmatch(found[0]) and not _MAIL_CUE.search(found.string, *before) else "[email]"


def _mask_numbers(run: re.Match[str]) -> str:
    """A run of digits and separators may hold several numbers, such as a card and then its expiry date."""
    if run["link"]:
        return run[0]
    text, done, pieces = run.string, run.start(), []
    for start in (found.start() for found in _NUMBER_START.finditer(text, run.start(), run.end())):
        if start >= done and (secret := _secret_at(text, start, first=start == run.start())):
            pieces += [text[done:start], secret[0]]
            done = secret[1]
    return "".join(pieces) + text[done : run.end()]


def _secret_at(text: str, start: int, *, first: bool) -> tuple[str, int] | None:
    """The placeholder for the number that starts here, and where it ends. Only the first of a run follows words."""
    before = max(start - _CUE_CHARS, 0), start

    def labelled(label: re.Pattern[str]) -> bool:
        return bool(label.search(text, *before)) and not _PRIVATE_NEARBY.search(text, *before)

    if (card := _CARD.match(text, start)) and _passes_luhn(card[0]):
        return None if card[0].isdigit() and labelled(_LABEL_BEFORE) else ("[card]", card.end())
    if (phone := _PHONE.match(text, start)) and ("+" in phone[0] or not labelled(_LABEL_BEFORE)):
        return "[phone]", phone.end()
    if first and (phone := _ANY_PHONE.match(text, start)) and _CALL_CUE.search(text, *before):
        return "[phone]", phone.end()
    if (phone := _UNSPACED_PHONE.match(text, start)) and not (labelled(_LABEL_NEARBY) or labelled(_LABEL_BEFORE)):
        return "[phone]", phone.end()
    return None


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
