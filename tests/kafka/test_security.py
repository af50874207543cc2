"""SASL and TLS, on a broker with a port for each."""

import subprocess

import pytest
from kafka import KafkaAdminClient
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from facetwatch.config.kafka import KafkaSettings
from facetwatch.config.settings import validate_settings
from facetwatch.errors import FacetwatchError, OutageError
from facetwatch_services.kafka import connect
from scripts.servers import KafkaServer, find_program, free_port

PASSWORD = "correct-horse"
MODULES = "org.apache.kafka.common.security"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """Self-signed certificates for 127.0.0.1, each in one file with its key."""
    openssl, folder = find_program("openssl", install="apt-get install openssl"), tmp_path_factory.mktemp("tls")
    for name in ("broker", "client", "stranger"):
        request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
        files = ["-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run([openssl, *request.split(), *files], cwd=folder, check=True, capture_output=True)
    (folder / "broker.pem").write_text((folder / "broker.key").read_text() + (folder / "broker.crt").read_text())
    return folder


@pytest.fixture(scope="module")
def ports(tmp_path_factory, certificates):
    ports = {protocol: free_port() for protocol in ("SSL", "SASL_PLAINTEXT", "SASL_SSL")}
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": certificates / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": certificates / "client.crt",
        "listener.name.ssl.ssl.client.auth": "required",
        "listener.name.sasl_plaintext.sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_plaintext.plain.sasl.jaas.config": (
            f'{MODULES}.plain.PlainLoginModule required user_tagger="{PASSWORD}" user_guest="{PASSWORD}";'
        ),
        "listener.name.sasl_ssl.sasl.enabled.mechanisms": "SCRAM-SHA-512",
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": f"{MODULES}.scram.ScramLoginModule required;",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:tagger;User:CN=client",
    }
    server = KafkaServer(tmp_path_factory.mktemp("secure-kafka"), listeners=ports, properties=properties)
    server.start()
    try:
        admin = KafkaAdminClient(bootstrap_servers=server.address)
        admin.alter_user_scram_credentials(
            [UserScramCredentialUpsertion("tagger", ScramMechanism.SCRAM_SHA_512, PASSWORD)]
        )
        admin.close()
        yield ports
    finally:
        server.kill()


@pytest.fixture
def secure_settings(ports, certificates):
    def build(protocol, **changes):
        login = {"username": "tagger", "password": PASSWORD}
        values = {
            "SSL": {"ca_file": "broker.crt", "cert_file": "client.crt", "key_file": "client.key"},
            "SASL_PLAINTEXT": login,
            "SASL_SSL": {"ca_file": "broker.crt", "sasl_mechanism": "SCRAM-SHA-512", **login},
        }[protocol]
        values |= {"bootstrap_servers": f"127.0.0.1:{ports[protocol]}", "security_protocol": protocol, **changes}
        files = {key: certificates / name for key, name in values.items() if key.endswith("_file") and name}
        return KafkaSettings(**values | files, partitions=1)

    return build


@pytest.mark.parametrize("protocol", ["SSL", "SASL_PLAINTEXT", "SASL_SSL"])
def test_a_record_goes_there_and_back(secure_settings, protocol, client):
    settings = secure_settings(protocol, client=client, topic_prefix=f"{client}-{protocol}")
    with connect(settings) as kafka:
        kafka.ensure_topics()
        with kafka.producer() as producer, kafka.consumer() as consumer:
            producer.send(settings.topic("posts"), [b"key"], [b"post"])
            producer.flush()
            assert [records.values for records in consumer.poll(10, 30)] == [[b"post"]]


@pytest.mark.parametrize(
    ("protocol", "changes", "setting"),
    [
        ("SASL_PLAINTEXT", {"password": "battery-staple"}, "kafka.password"),
        ("SASL_SSL", {"password": "battery-staple"}, "kafka.password"),
        ("SASL_SSL", {"sasl_mechanism": "PLAIN"}, "kafka.sasl_mechanism"),
        ("SASL_PLAINTEXT", {"username": "guest"}, "Grant kafka.username"),
        ("SASL_SSL", {"ca_file": "stranger.crt"}, "kafka.ca_file"),
        ("SASL_SSL", {"ca_file": None}, "kafka.ca_file"),
        ("SASL_SSL", {"ca_file": "missing.crt"}, "kafka.ca_file"),
        ("SSL", {"cert_file": "stranger.crt", "key_file": "stranger.key"}, "kafka.cert_file"),
        ("SSL", {"cert_file": None, "key_file": None}, "kafka.cert_file"),
        ("SSL", {"key_file": "stranger.key"}, "kafka.key_file"),
    ],
)
def test_a_wrong_secret_is_no_outage_and_names_its_setting(secure_settings, protocol, changes, setting):
    with (
        pytest.raises(FacetwatchError, match=setting) as raised,
        connect(secure_settings(protocol, **changes)) as kafka,
    ):
        kafka.ensure_topics()
    assert not isinstance(raised.value, OutageError)
    assert PASSWORD not in str(raised.value)
    assert "battery-staple" not in str(raised.value)


def test_plain_text_to_a_tls_port_names_the_protocol(ports):
    with pytest.raises(FacetwatchError, match=r"kafka\.security_protocol"):
        connect(KafkaSettings(bootstrap_servers=f"127.0.0.1:{ports['SSL']}"))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"username": "tagger", "password": PASSWORD}, "need security_protocol SASL"),
        ({"ca_file": "ca.pem"}, "need security_protocol SSL"),
        ({"security_protocol": "SASL_SSL"}, "needs username and password"),
        ({"security_protocol": "SSL", "cert_file": "client.pem"}, "go together"),
        ({"bootstrap_servers": "localhost:port"}, "kafka.bootstrap_servers"),
    ],
)
def test_half_made_settings_are_refused(values, message):
    with pytest.raises(FacetwatchError, match=message):
        validate_settings({"kafka": values}, "the test")
