"""How to reach Kafka, and what its topics are called."""

from typing import Literal

from pydantic import Field, SecretStr

from facetwatch.config.section import Section, UserPath

Topic = Literal["posts", "tagged", "rejected", "incidents", "models"]


class KafkaSettings(Section):
    bootstrap_servers: str = "localhost:9092"
    client: Literal["kafka-python", "confluent"] = "kafka-python"
    topic_prefix: str = Field("facetwatch", pattern=r"^[A-Za-z0-9._-]{1,200}$")
    posts_topic: str | None = None
    partitions: int = Field(6, ge=1)
    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    username: str | None = None
    password: SecretStr | None = None
    ca_file: UserPath | None = None
    cert_file: UserPath | None = None
    key_file: UserPath | None = None
    session_timeout_s: float = Field(30, gt=0)

    def topic(self, role: Topic) -> str:
        return (role == "posts" and self.posts_topic) or f"{self.topic_prefix}.{role}"

    @property
    def group(self) -> str:
        return f"{self.topic_prefix}.taggers"
