"""What lies beneath the routes: silent connections, the body of every error, and addresses."""

import http.client
import json
import select
import socket
import time

import pytest
from stonezero._server import app
from stonezero._server.live import lobby
from stonezero._server.server import invitation

HOST = b"Host: 127.0.0.1\r\n"
UPGRADE = HOST + b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
KEY = b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"


def request(line, *headers):
    return b"%s HTTP/1.1\r\n%s\r\n" % (line, b"".join(headers))


def dial(site, data=b""):
    raw = site.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=20))
    raw.sendall(data)
    return raw


def status(raw):
    """Of the next response, which has the documented body if it is an error."""
    response = http.client.HTTPResponse(raw)
    response.begin()
    body = response.read()
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    if response.status >= 400:
        assert response.headers["Content-Type"] == "application/json"
        assert {key: type(text) for key, text in json.loads(body).items()} == {"error": str}
    return response.status


def test_every_error_has_the_documented_body(site, monkeypatch):
    monkeypatch.setattr(lobby.Lobby, "waiting", lambda _: 1 / 0)
    for data, expected in {
        request(b"GET /nothing.js", HOST): 404,
        request(b"GET /%00", HOST): 404,
        request(b"POST /api/nothing", HOST): 404,
        request(b"GET /api/players", HOST): 405,
        request(b"DELETE /api/me", HOST): 405,
        request(b"POST /main.js", HOST): 405,
        request(b"GET /main.js", HOST, b"Range: bytes=999999-\r\n"): 416,
        request(b"GET /main.js", HOST, b"Range: bytes=9-1\r\n"): 400,
        request(b"GET /api/lobby", HOST): 500,
        request(b"GET /"): 400,
        request(b"POST /api/players", HOST, b"Transfer-Encoding: chunked\r\n") + b"z\r\n": 400,
        b"\x16\x03\x01 this is TLS\r\n\r\n": 400,
        request(b"GET /api/seek", UPGRADE): 400,
        request(b"POST /api/seek", UPGRADE, KEY): 405,
        request(b"GET /api/seek", UPGRADE, KEY, b"Origin: null\r\n"): 403,
        request(b"GET /main.js", UPGRADE, KEY): 404,
    }.items():
        assert status(dial(site, data)) == expected, data
    assert site.fetch("GET", "/api/players").headers["Allow"] == "POST"


def test_connections_that_say_too_little_time_out(serve):
    site = serve(greeting_seconds=0.4)
    no_body = request(b"POST /api/players", HOST, b"Content-Length: 9\r\n")
    waiting = [dial(site, data) for data in (b"", b"GET / HTTP/1.1\r\nHo", no_body)]
    unread_body = dial(site, request(b"GET /", HOST, b"Content-Length: 9999\r\n"))
    assert status(unread_body) == 200
    drip = dial(site, b"GET /")
    give_up = time.monotonic() + 20
    for raw in (drip, unread_body):
        while not select.select([raw], [], [], 0.05)[0]:
            assert time.monotonic() < give_up
            raw.sendall(b"x")
    for raw in waiting:
        assert (status(raw), raw.recv(1)) == (408, b"")


def test_a_client_that_reads_nothing_loses_its_place(serve, monkeypatch, tmp_path):
    monkeypatch.setattr(app, "PAGE", tmp_path)
    with (tmp_path / "large").open("wb") as file:
        file.truncate(1 << 26)  # more than the kernel buffers
    site = serve(greeting_seconds=0.2, connections=1)
    dial(site, request(b"GET /large", HOST))
    give_up = time.monotonic() + 20
    while site.fetch("GET", "/api/lobby").status != 200:
        assert time.monotonic() < give_up
        time.sleep(0.1)


def test_silent_connections_count_toward_the_limits(serve):
    site = serve(origins=["https://games.example"], address_connections=2, connections=3)
    silent = [dial(site) for _ in range(3)]
    assert "Your network has 2" in site.call("GET", "lobby", status=429)
    assert "Your network has 2" in site.dial("seek").next("refusal")["error"]
    assert status(silent[2]) == 429

    def proxied(address):
        return dial(site, request(b"GET /", HOST, b"X-Forwarded-For: 192.0.2.%d\r\n" % address))

    assert status(proxied(1)) == 200  # a proxy's connection counts for its client
    assert status(proxied(2)) == 503
    silent[0].sendall(request(b"GET /", HOST, b"Connection: close\r\n"))
    assert (status(silent[0]), silent[0].recv(1)) == (200, b"")
    site.call("GET", "lobby")


def test_only_a_listed_proxy_is_believed(serve, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "192.0.2.9")
    site = serve(origins=["https://games.example"], request_rate=(1, 600))
    for address, expected in (("192.0.2.1", 200), ("192.0.2.2", 429)):
        site.call("GET", "lobby", status=expected, headers={"X-Forwarded-For": address})


@pytest.mark.parametrize(
    ("host", "words"),
    [
        ("0.0.0.0", "localhost:80/, and on every other IPv4 address of this machine"),
        ("::", "[::1]:80/, and on every other IPv6 address of this machine"),
        ("::1", "[::1]:80/"),
        ("192.0.2.1", "192.0.2.1:80/"),
    ],
)
def test_the_server_says_where_it_listens(host, words):
    assert invitation(host, 80) == f"Play at http://{words}"
