"""How kafka-python reaches the brokers, and why it cannot."""

import ssl
from contextlib import closing
from typing import Any

from kafka import errors
from kafka.net import KafkaConnectionManager, NetworkSelector

from facetwatch.config.kafka import KafkaSettings
from facetwatch.errors import FacetwatchError
from facetwatch_services.kafka.clients import TIMEOUT_S
from facetwatch_services.kafka.faults import explained


def connection_config(settings: KafkaSettings) -> dict[str, Any]:
    return {
        "bootstrap_servers": [server.strip() for server in settings.bootstrap_servers.split(",")],
        "client_id": "facetwatch",
        "bootstrap_timeout_ms": TIMEOUT_S * 1000,
        "request_timeout_ms": TIMEOUT_S * 1000,
        "reconnect_backoff_max_ms": 1000,
        "security_protocol": settings.security_protocol,
        "ssl_context": _tls_context(settings) if settings.uses_tls else None,
        "sasl_mechanism": settings.sasl_mechanism,
        "sasl_plain_username": settings.username,
        "sasl_plain_password": settings.password and settings.password.get_secret_value(),
    }


def check_connection(settings: KafkaSettings) -> None:
    """Log in to one broker, or raise the reason. The library's clients would report every cause as a timeout."""
    with (
        explained(settings),
        closing(NetworkSelector()) as network,
        closing(KafkaConnectionManager(network, **connection_config(settings))) as manager,
    ):
        brokers = manager.cluster.bootstrap_brokers()
        for broker in brokers:
            try:
                network.run(_log_in, network, manager, broker, TIMEOUT_S * 1000 / len(brokers))
                break
            except (errors.KafkaError, OSError):
                if broker is brokers[-1]:
                    raise
        manager.bootstrap(TIMEOUT_S * 1000)  # A port that wants a login hangs up only now on a client without one.


async def _log_in(network: NetworkSelector, manager: KafkaConnectionManager, broker: Any, timeout_ms: float) -> None:
    # Over TLS the library loses a refusal that arrives together with the hang-up. So a broker that greets us and then
    # hangs up is asked again, and if it does the same, it is refusing rather than shutting down.
    for _ in range(3):
        connection = manager.get_connection(broker.node_id, timeout_ms=timeout_ms, refresh_metadata_on_err=False)
        try:
            await connection
            return
        except errors.KafkaConnectionError:
            if not (connection.sasl_enabled and connection.broker_version_data):
                raise
        await network.sleep(0.2)
    raise errors.SaslAuthenticationFailedError("the broker hangs up on each attempt")


def _tls_context(settings: KafkaSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
    except OSError as error:
        raise FacetwatchError(f"Cannot load kafka.ca_file {settings.ca_file} as PEM: {error.strerror}.") from error
    if settings.cert_file:
        try:
            context.load_cert_chain(settings.cert_file, settings.key_file, password="")  # Never prompt for one.
        except OSError as error:
            raise FacetwatchError(
                f"Cannot load kafka.cert_file and kafka.key_file as an unencrypted PEM pair: {error.strerror}."
            ) from error
    return context
