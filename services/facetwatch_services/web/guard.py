"""Who is let in."""

import base64
import hmac
import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from facetwatch.config.web import WebSettings
from facetwatch.errors import FacetwatchError


def require_guard(address: str, settings: WebSettings) -> None:
    """Refuse to listen on this IP address if anyone on the network could then walk in."""
    if not (ip_address(address).is_loopback or settings.token or settings.behind_proxy):
        raise FacetwatchError(
            f"web.host is {settings.host}, where anyone on the network could read the posts. Set web.token, "
            "or set web.behind_proxy if a proxy guards the page."
        )


def admit(headers: Headers, settings: WebSettings) -> None:
    """With a token, the token decides. With none, the Host header does."""
    if settings.token:
        if not hmac.compare_digest(_offered(headers), settings.token.get_secret_value().encode()):
            raise HTTPException(
                401,
                "Give web.token as a Bearer token, or in a browser as the password, with any user name.",
                {"WWW-Authenticate": 'Basic realm="Facetwatch: the password is web.token"'},
            )
    elif not _is_ours(headers.get("host", ""), settings):
        raise HTTPException(403, "The page does not answer to this name. Set web.public_url or web.allowed_hosts.")


def _offered(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.strip().encode() if scheme.lower() == "bearer" else b""


def _is_ours(host: str, settings: WebSettings) -> bool:
    """Another site can point its own name at this machine (DNS rebinding), but not an address or "localhost"."""
    name = re.sub(r":\d*$", "", host).lower()
    with suppress(ValueError):
        ip_address(name.strip("[]"))
        return True
    return name in {"localhost", settings.host.lower(), urlsplit(settings.url).hostname, *settings.allowed_hosts}
