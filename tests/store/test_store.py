import subprocess

import pytest

from facetwatch.config.redis import RedisSettings
from facetwatch.errors import FacetwatchError, OutageError
from facetwatch.store import Store
from facetwatch.store.keyspace import FORMAT, ConflictError
from facetwatch.store.lease import Lease
from scripts.servers import RedisServer, find_program, free_port


def test_one_analyst_holds_the_lease_and_one_that_lost_it_cannot_write(store):
    first, second = Lease(store.keys), Lease(store.keys)
    assert first.acquire()
    assert not second.acquire()
    store.keys.redis.delete(store.keys.key("lease"))  # As its expiry would.
    assert second.acquire()
    with pytest.raises(ConflictError), first.fenced() as step:
        store.save_clock(step, 1)
    assert store.clock_ms() is None
    first.release()
    assert not first.acquire()
    second.release()
    assert first.acquire()


def test_a_later_format_is_refused(store):
    store.keys.redis.set(store.keys.key("format"), FORMAT + 1)
    with pytest.raises(FacetwatchError, match="Upgrade Facetwatch"):
        store.keys.check_format()


def test_a_missing_server_is_an_outage():
    with pytest.raises(OutageError, match=r"redis\.url"):
        Store.connect(RedisSettings(url=f"redis://127.0.0.1:{free_port()}"))


def test_a_password_and_tls(tmp_path):
    openssl, port = find_program("openssl", install="apt-get install openssl"), free_port()
    key, cert = str(tmp_path / "key.pem"), str(tmp_path / "cert.pem")
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, *subject]
    subprocess.run([openssl, *request], check=True, capture_output=True)
    tls = ["--tls-port", str(port), "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no"]
    good = {"url": f"rediss://127.0.0.1:{port}", "password": "hunter2", "ca_file": cert}
    with RedisServer(tmp_path, options=[*tls, "--requirepass", "hunter2"]):
        assert Store.connect(RedisSettings(**good)).clock_ms() is None
        for change, advice in [({"password": "hunter3"}, "redis.password"), ({"ca_file": None}, "redis.ca_file")]:
            with pytest.raises(FacetwatchError, match=advice) as raised:
                Store.connect(RedisSettings(**good | change))
            assert not isinstance(raised.value, OutageError)
            assert "hunter" not in str(raised.value)
