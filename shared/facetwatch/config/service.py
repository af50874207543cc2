"""Where a running service reports to."""

from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from facetwatch.config.section import Section


class MetricsSettings(Section):
    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=0, le=65535)  # None takes the first free port from 9464 up.


class AlertSettings(Section):
    alertmanager_url: SecretStr | None = None  # Secret, since a URL may hold a password.
    hold_s: float = Field(
        60, ge=0, le=3600
    )  # The least time that an alert fires. Keep it above the route's group_wait.

    @field_validator("alertmanager_url")
    @classmethod
    def _is_http(cls, url: SecretStr | None) -> SecretStr | None:
        if url is not None and not _is_http_url(url.get_secret_value()):
            raise ValueError("expected an address such as http://localhost:9093")
        return url


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:  # Its message quotes the URL.
        return False
