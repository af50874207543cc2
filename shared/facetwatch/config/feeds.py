"""The live feeds that `collect` reads."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from facetwatch.config.section import Section


def is_private_channel(url: str) -> bool:
    """Whether a token may be sent there: over TLS, or without leaving this machine."""
    parts = urlsplit(url)
    return parts.scheme in ("https", "wss") or parts.hostname in ("localhost", "127.0.0.1", "::1")


def _address(url: str, schemes: tuple[str, str]) -> str:
    parts = urlsplit(url := url if "://" in url else f"{schemes[0]}://{url}")
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0 or re.search(r"[\s@?#]", url):
        raise ValueError(f"expected an address such as {schemes[0]}://host, with no user name or query")
    return url.rstrip("/")


def _api_address(url: str) -> str:
    if not is_private_channel(url := _address(url, ("https", "http"))):
        raise ValueError("use https://, or the token would be sent in the clear")
    return url


def _token(secret: SecretStr) -> SecretStr:
    # An HTTP library that refuses a header quotes it in its error.
    if not re.fullmatch(r"[!-~]+", token := secret.get_secret_value().strip().removeprefix("Bearer ")):
        raise ValueError("a token is one word of ASCII")
    return SecretStr(token)


ApiUrl = Annotated[str, AfterValidator(_api_address)]
Token = Annotated[SecretStr, AfterValidator(_token)]
Hashtag = Annotated[
    str, StringConstraints(pattern=r"^#?\w{1,100}$"), AfterValidator(lambda tag: tag.lstrip("#").lower())
]


class BlueskySettings(Section):
    url: Annotated[str, AfterValidator(lambda url: _address(url, ("wss", "ws")))] = (
        "wss://jetstream2.us-east.bsky.network/subscribe"
    )


class MastodonSettings(Section):
    url: ApiUrl | None = None
    token: Token | None = None
    hashtags: tuple[Hashtag, ...] = ()  # Follow these in place of the public timeline, which some servers close.


class XSettings(Section):
    url: ApiUrl = "https://api.x.com"
    token: Token | None = None
    daily_posts: int = Field(1_000, ge=1)
    reposts: bool = False
    operators: str = ""  # Added to every rule, such as "lang:en".
    fill_minutes: int = Field(60, ge=0, le=6 * 24 * 60)  # Search reaches back a week.


class FeedSettings(Section):
    bluesky: BlueskySettings = BlueskySettings()
    mastodon: MastodonSettings = MastodonSettings()
    x: XSettings = XSettings()
    remembered_posts: int = Field(200_000, ge=1)
    stall_s: float = Field(30, gt=0)
