"""Where the page listens, and who may see it."""

from pydantic import Field, SecretStr

from facetwatch.config.section import Section


class WebSettings(Section):
    host: str = "127.0.0.1"
    port: int = Field(8080, ge=0, le=65535)
    token: SecretStr | None = None
    behind_proxy: bool = False
    public_url: str | None = None

    @property
    def url(self) -> str:
        """The address that alerts link to."""
        return (self.public_url or f"http://localhost:{self.port}").rstrip("/")
