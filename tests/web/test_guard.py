import socket
import threading

import httpx
import pytest
from pydantic import ValidationError

from facetwatch.config.web import WebSettings
from facetwatch.errors import FacetwatchError
from facetwatch_services.page import PageService
from facetwatch_services.web.guard import require_guard


def run(scene, **settings):
    (stop := threading.Event()).set()
    PageService(lambda: scene, WebSettings(**settings)).run(stop)


def test_the_default_is_loopback(scene, caplog):
    with caplog.at_level("INFO"):
        run(scene, port=0)
    assert "The page is at http://127.0.0.1:" in caplog.text


@pytest.mark.parametrize("host", ["0.0.0.0", "0", "::"])
def test_the_server_will_not_start_open_to_the_network(scene, host):
    with pytest.raises(FacetwatchError, match=r"Set web\.token, or set web\.behind_proxy"):
        run(scene, host=host, port=0)


@pytest.mark.parametrize("guard", [{"token": "secret"}, {"behind_proxy": True}])
def test_a_token_or_a_proxy_allows_any_address(guard):
    with pytest.raises(FacetwatchError):
        require_guard("192.0.2.1", WebSettings())
    require_guard("192.0.2.1", WebSettings(**guard))


@pytest.mark.parametrize("token", [" ", "pässword", "a\tb"])
def test_a_token_that_is_blank_or_cannot_be_sent_is_refused(token):
    with pytest.raises(ValidationError, match="printable ASCII"):
        WebSettings(token=token)


def test_a_taken_port_names_the_setting(scene):
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(FacetwatchError, match=r"web\.port"):
        run(scene, port=other.getsockname()[1])


def test_a_token_guards_every_path(scene, serving):
    wrong = [
        b"",
        b"Bearer",
        b"Bearer s3:cre",
        b"Bearer s3:crett",
        b"s3:cret",
        b"Basic !",
        b"Basic \xff",
        b"Bearer \xff",
    ]
    with serving(scene, token="s3:cret\n") as url, httpx.Client(base_url=url) as client:
        for path in ["/", "/api/posts", "/api/incidents/b4tt3ry", "/nothing"]:
            for header in wrong:
                response = client.get(path, headers={"Authorization": header})
                assert response.status_code == 401
                assert response.headers["WWW-Authenticate"].startswith("Basic ")
        assert client.get("/api/posts", headers={"Authorization": "Bearer s3:cret"}).is_success
        assert client.get("/", auth=("anyone", "s3:cret")).is_success


def test_with_no_token_the_page_answers_only_to_its_own_names(scene, serving):
    names = {"public_url": "https://Watch.example/page/", "allowed_hosts": ["Web"]}
    with serving(scene, behind_proxy=True, **names) as url, httpx.Client(base_url=url) as client:
        for host in ["localhost:8080", "[::1]:8080", "[::1]", "watch.example", "WEB:80"]:
            assert client.get("/api/status", headers={"Host": host}).is_success, host
        for host in ["other.example", "localhost.other.example", "127.0.0.1.other.example"]:
            assert client.get("/api/status", headers={"Host": host}).status_code == 403, host


def test_other_sites_can_neither_read_nor_frame_it_and_nothing_writes(served):
    for path in ["/", "/api/posts", "/nothing"]:
        headers = httpx.get(served + path, headers={"Origin": "https://other.example"}).headers
        assert "Access-Control-Allow-Origin" not in headers
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"
    assert httpx.post(f"{served}/api/keywords").status_code == 405
