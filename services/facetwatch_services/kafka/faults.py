"""Sorts Kafka's errors into outages and faults that a person must fix, and says which setting to look at."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from kafka import errors

from facetwatch.config.kafka import KafkaSettings
from facetwatch.errors import FacetwatchError, OutageError

_TOO_LARGE = "A record is larger than its Kafka topic allows. Raise the topic's max.message.bytes"
_FIXES: dict[type[Exception], str] = {
    errors.SaslAuthenticationFailedError: (
        "Kafka refused the login. Check kafka.username, kafka.password and kafka.sasl_mechanism"
    ),
    errors.UnsupportedSaslMechanismError: "Kafka does not offer this kind of login. Check kafka.sasl_mechanism",
    errors.IllegalSaslStateError: "Kafka takes no login on this port. Check kafka.security_protocol",
    errors.AuthorizationError: (
        "Kafka denies access. Grant kafka.username, or the holder of kafka.cert_file, Create, Read and Write "
        "on the topics and the group that start with kafka.topic_prefix, and Read on kafka.posts_topic"
    ),
    errors.InvalidSessionTimeoutError: "Kafka does not allow this kafka.session_timeout_s. Most brokers want 6 or more",
    errors.MessageSizeTooLargeError: _TOO_LARGE,
    errors.RecordListTooLargeError: _TOO_LARGE,
    errors.InvalidRecordError: "Kafka refused a record. Check the topic's cleanup.policy and validation",
    errors.InvalidTopicError: "Kafka refused a topic's name. Check kafka.topic_prefix and kafka.posts_topic",
    errors.PolicyViolationError: "Kafka's policy refused a topic. Create the topics yourself",
    errors.InvalidConfigurationError: "Kafka refused a topic's settings. Create the topics yourself",
    errors.UnsupportedVersionError: "This broker is too old. Use Kafka 2.8 or later",
    errors.UnsupportedCodecError: (
        'The posts are compressed. Install lz4, python-snappy or zstandard to match, or set kafka.client = "confluent"'
    ),
}


def explain(error: Exception, settings: KafkaSettings) -> FacetwatchError:
    """What to raise for one of kafka-python's errors. Any that is not known to be permanent is an outage."""
    for kind, fix in _FIXES.items():
        if isinstance(error, kind):
            return FacetwatchError(f"{fix} ({error}).")
    if isinstance(error, errors.OffsetOutOfRangeError):
        return OutageError(f"{settings.topic('posts')} no longer holds the next offset ({error}).")
    for cause in (error.__context__, *error.args):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return FacetwatchError(
                f"Kafka's certificate is not trusted: {cause.verify_message}. "
                "Check kafka.ca_file, and the host name in kafka.bootstrap_servers."
            )
        if isinstance(cause, ssl.SSLError) and "ALERT" in str(cause.reason):
            return FacetwatchError(f"Kafka refused TLS ({cause.reason}). Check kafka.cert_file and kafka.key_file.")
    return OutageError(
        f"Kafka at {settings.bootstrap_servers} is not available ({error}). "
        "Start it, or check kafka.bootstrap_servers and kafka.security_protocol."
    )


@contextmanager
def explained(settings: KafkaSettings) -> Iterator[None]:
    try:
        yield
    except (errors.KafkaError, OSError) as error:
        raise explain(error, settings) from error
