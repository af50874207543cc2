"""How to reach Kafka, and what its topics are called."""

from typing import Literal, Self

from pydantic import Field, SecretStr, model_validator

from facetwatch.config.section import Section, UserPath

Topic = Literal["posts", "tagged", "rejected", "incidents", "models"]

_HOST_AND_PORT = r"([\w.-]+|\[[\w:]+\])(:\d{1,5})?"


class KafkaSettings(Section):
    bootstrap_servers: str = Field("localhost:9092", pattern=rf"^{_HOST_AND_PORT}(, *{_HOST_AND_PORT})*$")
    client: Literal["kafka-python", "confluent"] = "kafka-python"
    topic_prefix: str = Field("facetwatch", pattern=r"^[A-Za-z0-9._-]{1,200}$")
    posts_topic: str | None = Field(None, pattern=r"^[A-Za-z0-9._-]{1,249}$")
    partitions: int = Field(6, ge=1)
    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    username: str | None = None
    password: SecretStr | None = None
    ca_file: UserPath | None = None
    cert_file: UserPath | None = None
    key_file: UserPath | None = None
    session_timeout_s: float = Field(30, ge=1, le=300)

    @model_validator(mode="after")
    def _security_is_whole(self) -> Self:
        """Refuse a password or certificate that would go unused: its owner believes the connection is protected."""
        if self.uses_sasl and not (self.username and self.password):
            raise ValueError(f"security_protocol {self.security_protocol} needs username and password")
        if not self.uses_sasl and (self.username or self.password):
            raise ValueError("username and password need security_protocol SASL_SSL or SASL_PLAINTEXT")
        if not self.uses_tls and (self.ca_file or self.cert_file):
            raise ValueError("ca_file and cert_file need security_protocol SSL or SASL_SSL")
        if bool(self.cert_file) != bool(self.key_file):
            raise ValueError("cert_file and key_file go together; both may name one file")
        return self

    @property
    def uses_sasl(self) -> bool:
        return self.security_protocol.startswith("SASL")

    @property
    def uses_tls(self) -> bool:
        return self.security_protocol.endswith("SSL")

    def topic(self, role: Topic) -> str:
        return (role == "posts" and self.posts_topic) or f"{self.topic_prefix}.{role}"

    @property
    def group(self) -> str:
        return f"{self.topic_prefix}.taggers"
