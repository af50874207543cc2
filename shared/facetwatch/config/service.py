"""Where a running service reports to."""

from pydantic import Field, SecretStr

from facetwatch.config.section import Section


class MetricsSettings(Section):
    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=0, le=65535)  # None takes the first free port from 9464 up.


class AlertSettings(Section):
    alertmanager_url: SecretStr | None = None  # Secret, since a URL may hold a password.
