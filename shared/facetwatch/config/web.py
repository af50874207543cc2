"""Where the page listens, and who may see it."""

from typing import Annotated

from pydantic import Field, SecretStr, StringConstraints, field_validator

from facetwatch.config.section import Section

HostName = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w.-]+$")]


class WebSettings(Section):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8080, ge=0, le=65535)
    token: SecretStr | None = None
    behind_proxy: bool = False
    public_url: str | None = Field(None, pattern=r"^https?://[^\s/?#]+[^\s?#]*$")
    allowed_hosts: tuple[HostName, ...] = ()  # Names besides public_url's under which a page with no token answers.

    @field_validator("token")
    @classmethod
    def _can_be_sent(cls, token: SecretStr | None) -> SecretStr | None:
        if token is None:
            return None
        if not (value := token.get_secret_value().strip()) or not (value.isascii() and value.isprintable()):
            raise ValueError("must be printable ASCII and not blank. `openssl rand -hex 24` makes one")
        return SecretStr(value)

    @property
    def url(self) -> str:
        """The address that alerts link to."""
        return (self.public_url or f"http://localhost:{self.port}").rstrip("/")
