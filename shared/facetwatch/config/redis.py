"""How to reach Redis."""

from pydantic import Field, SecretStr

from facetwatch.config.section import Section, UserPath


class RedisSettings(Section):
    url: SecretStr = SecretStr("redis://localhost:6379/0")  # Secret, since a URL may hold the password.
    password: SecretStr | None = None
    ca_file: UserPath | None = None
    key_prefix: str = Field("facetwatch", pattern=r"^[A-Za-z0-9._:-]{1,100}$")
