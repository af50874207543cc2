"""Where a running service reports to."""

from pydantic import Field, SecretStr

from facetwatch.config.section import Section


class MetricsSettings(Section):
    host: str = "127.0.0.1"
    port: int = Field(9464, ge=0, le=65535)


class AlertSettings(Section):
    alertmanager_url: SecretStr | None = None  # Secret, since a URL may hold a password.
