import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facetwatch.posts.masking import disguise_authors, mask, mask_text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("mail jo.o'neil+x@mail.example.co.uk.", "mail [email]."),
        ("...jo@example.com, josé@exämple.de", "...[email], [email]"),
        ("連絡はjo@example.comまで", "連絡は[email]まで"),
        ("https://example.com/?to=jo%40example.com&x=1", "https://example.com/?to=[email]&x=1"),
        ("+1 415 555 0134 or +14155550134", "[phone] or [phone]"),
        ("+44 (0)20 7946 0958", "[phone]"),
        ("0044 20 7946 0958", "[phone]"),
        ("(415) 555-0134, 415.555.0134, 1-800-555-0134", "[phone], [phone], [phone]"),
        ("415-555-0134 415-555-0135", "[phone] [phone]"),
        ("020 7946 0958 / 06 12 34 56 78 / 07700900123", "[phone] / [phone] / [phone]"),
        ("no loaner.4155550134 HELP", "no loaner.[phone] HELP"),
        ("call me on 555-0134", "call me on [phone]"),
        ("about my order, call 4155550134", "about my order, call [phone]"),
        ("415-555-0134https://example.com", "[phone]https://example.com"),
        ("card 4111 1111 1111 1111 12/26", "card [card] 12/26"),
        ("5555555555554444 and 3782-822463-10005", "[card] and [card]"),
        ("4111111111111111,12/27", "[card],12/27"),
        ("my account is 4111111111111111", "my account is [card]"),
        ("the card on my order is 4111111111111111", "the card on my order is [card]"),
        ("Phone number on my booking is 415-555-0134", "Phone number on my booking is [phone]"),
        ("the number on the ticket: (415) 555-0134", "the number on the ticket: [phone]"),
        ("call me about my order on 4155550134", "call me about my order on [phone]"),
        ("电话 138 1234 5678", "电话 [phone]"),
        ("415-555-0134x22", "[phone]x22"),
        ("no code sent to 07911123456", "no code sent to [phone]"),
        ("my ticket is open, mobile 9876543210", "my ticket is open, mobile [phone]"),
        ("4111  1111  1111  1111", "[card]"),
        ("０９０－１２３４－５６７８", "[phone]"),
        ("write to me @jo@example.com", "write to me [email]"),
        ("try 415 - 555 - 0134", "try [phone]"),
        ("my whatsapp is 919876543210", "my whatsapp is [phone]"),
        ("https://wa.me/14155550134?text=hi", "https://wa.me/[phone]?text=hi"),
        ("https://example.com/send?phone=14155550134", "https://example.com/send?phone=[phone]"),
        ("me @jo.smith@example.com or @jo@gmail.com", "me [email] or [email]"),
    ],
)
def test_details_are_masked(text, masked):
    assert mask(pl.Series([text])).item() == masked


@pytest.mark.parametrize(
    "text",
    [
        "$1,299.99, 1 299 000 € or $2125550134",
        "on 2024-03-13 10:00:00, 01-02-2024 10:30, 01.02.2024 10:30 and 2019-2024",
        "call on 2024-03-13",
        "iOS 17.4.1, build 10.0.19045.3803, 120.0.6099.109, from 192.168.100.200",
        "order 112-1234567-1234567, order #4155550134, my order was 4155550134, ref: 415-555-0134",
        "my phone came with order 4111111111111111",
        "２０２４年（３月）",
        "IMEI 356938035643809, post 1767851234567890123, at 1710324000",
        "4111 1111 1111 1112 fails the check digit",
        "https://example.com/item/415-555-0134/4111111111111111",
        "ask @help@mastodon.example or https://mastodon.example/@help@other.example/1",
        "3@4.50 each, left@6.30pm, up +1000000",
        "scores 92.64 90.25 87.89 85.56",
    ],
)
def test_other_numbers_stay(text):
    assert mask(pl.Series([text])).item() == text


def test_authors_stay_distinct_and_unreadable():
    names = ["jo@example.com", "Jo@Example.com", "al@example.com", "+1 415 555 0134", "+1-415-555-0134", "4155550135"]
    aliases = disguise_authors(pl.Series(names))
    assert all(alias.startswith("person_") for alias in aliases)
    assert aliases.n_unique() == 4
    assert disguise_authors(aliases).equals(aliases)
    public = pl.Series(["ana", "@ana@mastodon.example", "x_4155550134", None])
    assert disguise_authors(public).equals(public)


PIECES = ["jo", "@", "%40", "example", ".com", ".", " ", "-", "+", "(", ")", "415", "555", "0134", "4111", "1", "call "]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1))
def test_the_quick_filter_misses_nothing(texts):
    assert mask(pl.Series(texts)).to_list() == [mask_text(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("jörg@müller.de", "[email]"),
        ("jo&#64;example.com", "[email]"),
        ("jo＠example.com", "[email]"),
        ("\x1b[4mjo\x1b[0m@example.com", "[email]"),
        ("415\xa0555\xa00134", "[phone]"),
        ("415&nbsp;555&nbsp;0134", "[phone]"),
        ("(11) 91234-5678", "[phone]"),
        ("98765 43210", "[phone]"),
    ],
)
def test_a_rejected_record_hides_what_its_post_would_have(records, text, shown):
    batch = records({"text": text}, {"text": text, "created_at": "soon"})
    assert batch.posts["text"].to_list() == [shown]
    assert batch.rejected[0].record == f'{{"text": "{shown}", "created_at": "soon"}}'
