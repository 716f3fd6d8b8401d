"""Origins, headers, bad input and limits."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

# What a proxy on this machine adds. The address is one set aside for documentation.
FORWARDED = {"X-Forwarded-For": "192.0.2.1"}


def test_every_answer_has_a_content_security_policy(site):
    for path, status in {"/": 200, "/main.js": 200, "/api/me": 401, "/../app.py": 404}.items():
        response = site.fetch("GET", path)
        assert response.status == status
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_other_sites_are_refused(serve):
    site = serve(origins=["HTTPS://Games.example:443/"])
    id = site.alone("local").state["id"]
    for origin in ("http://evil.example", "null", "http://127.0.0.1:1", "http://games.example"):
        assert "--origin" in site.call("POST", "players", {}, None, 403, {"Origin": origin})
        with pytest.raises(InvalidStatus, match="403"):
            site.dial(f"games/{id}", origin=origin)
    rebound = {"Host": "evil.example", "Origin": "http://evil.example"}
    assert "evil.example" in site.call("GET", "lobby", status=403, headers=rebound)
    proxied = {"Host": "games.example", "Origin": "https://games.example"}
    assert site.call("POST", "players", {"name": "A"}, headers=proxied)["name"] == "A"
    for origin in ("https://games.example", site.url[:-1]):
        assert site.dial(f"games/{id}", {}, origin=origin).next("state")["id"] == id


@pytest.mark.parametrize("name", ["Zoë 李", "'); DROP TABLE players;--", "<b>&amp;", "👩‍🚀"])
def test_names_stay_text(site, name):
    name = name[:24]
    token = site.player()
    site.call("PUT", "me", {"name": f" {name}\n"}, token)
    site.game(token, "bot")
    assert site.call("GET", "me", token=token)["games"][0]["names"][0] == name


@pytest.mark.parametrize("name", ["", " ", "x" * 25, "a\x00", "\u202eabc", "\ud800", 5])
def test_bad_names_are_refused(site, name):
    error = site.call("POST", "players", {"name": name}, status=400)
    assert "nickname" in error or "Bad input" in error


def test_names_that_look_blank_are_refused_and_names_in_any_script_are_not(site):
    fillers = "\u3164\uffa0\u115f\u1160\u2800\U0001d159\ufffc"
    marks = "\u0301\u034f\u17b4\u20dd\ufe0f\U000e0100"
    others = "\u200b\u200d\u2060\u2065\u00ad\u180e\ufeff\ue000\U000e0fff"
    for name in (*fillers, *marks, *others, f"{fillers} {marks}"):
        assert "looks blank" in site.call("POST", "players", {"name": name}, status=400)
    token = site.player()
    assert "looks blank" in site.call("PUT", "me", {"name": "\u3164"}, token, 400)
    joined = ("علی\u200cقلی", "ᠨᠠᠷ\u180eᠠ")
    for name in ("한솔", "प्रिया", "น้ำ", *joined, "⠁⠝⠝", "❤️", "_", "\U000323af"):
        assert site.call("PUT", "me", {"name": name}, token)["name"] == name
    assert site.call("PUT", "me", {"name": "Zoe\u0308\u00a0 B"}, token)["name"] == "Zoë B"


def test_no_key_is_ignored_in_silence(site):
    token, new = site.player(), {"game": "stones", "mode": "online"}
    assert "seconds" in site.call("POST", "games", new | {"increment": 5}, token, 400)
    seek = {"token": token, "game": "stones"}
    assert "seconds" in site.dial("seek", seek | {"increment": 5}).next("refusal")["error"]
    assert "'seconds'" in site.call("POST", "games?seconds=60", new, token, 400)
    assert "number and game" in site.call("POST", "records?ply=2", b"", token, 400)
    assert "twice" in site.call("POST", "records?number=1&number=2", b"", token, 400)
    assert "twice" in site.call("POST", "players", b'{"name": "A", "name": "B"}', status=400)

    assert "warning" not in site.call("POST", "games", new | {"seat": "second"}, token)
    answer = site.call("POST", "games", new | {"mode": "local", "level": 2, "seat": "first"}, token)
    assert "level, seat" in answer["warning"]
    line = site.enter(answer["id"], token)
    line.send("resign", move="a1b2")
    assert "move" in line.next("warning")["warning"]
    assert line.state["status"] == "over"
    seeker = site.dial("seek", seek)
    seeker.send("cancel")
    assert "one message" in seeker.next("warning")["warning"]


def test_bad_requests_name_their_cause(site):
    token = site.player()
    causes = {"game": "shogi", "level": 99, "seconds": 0, "bot": "/etc/passwd", "colour": 1}
    for key, value in causes.items():
        body = {"game": "stones", "mode": "bot", key: value}
        assert key in site.call("POST", "games", body, token, 400)
    assert "JSON" in site.call("POST", "games", b"[" * 2000, token, 400)
    assert "2,048 bytes" in site.call("POST", "games", b" " * 2049, token, 413)
    assert "1,048,576 bytes" in site.call("POST", "records", b" " * (2**20 + 1), token, 413)
    assert "number" in site.call("POST", "records?number=-1", b"", token, 400)
    assert "no such game" in site.call("GET", "games/x/record", status=404)


def test_a_bad_message_is_refused_and_a_long_one_ends_the_connection(site):
    line = site.alone("local")
    for text in ("", "[]", '{"type": "win"}', '{"type": "move", "ply": -1}', '"\\ud800"'):
        line.socket.send(text)
        assert "Bad input" in line.next("refusal")["error"]
    line.move()
    assert "2048 bytes" in line.refusal("move", move="x" * 3000)
    with pytest.raises(ConnectionClosed):
        line.next("state")


def test_rates(serve):
    site = serve(message_rate=(3, 600), creation_rate=(2, 600), request_rate=(5, 600))
    line = site.alone("local")
    line.sync()
    line.sync()
    assert "Too many messages" in line.refusal("ping")
    for _ in range(2):
        site.call("POST", "players", {"name": "A"}, headers=FORWARDED)
    assert "new players" in site.call("POST", "players", {"name": "A"}, None, 429, FORWARDED)
    for _ in range(2):
        site.call("GET", "lobby", headers=FORWARDED)
    assert "5 in 600 seconds" in site.call("GET", "lobby", status=429, headers=FORWARDED)
    site.call("GET", "lobby", headers={"X-Forwarded-For": "192.0.2.2"})


def test_an_address_has_one_rate_for_all_its_connections(serve):
    site = serve(address_message_rate=(2, 600))
    path = f"games/{site.alone('local').state['id']}"
    for _ in range(2):
        line = site.dial(path, {}, additional_headers=FORWARDED)
        line.next("state")
    assert "from your network" in line.refusal("ping")


def test_open_games(serve):
    site = serve(player_games=2, address_games=1, open_games=3)
    new, token = {"game": "stones", "mode": "local"}, site.player()
    id = site.call("POST", "games", new, token, headers=FORWARDED)["id"]
    assert "Your network has 1" in site.call("POST", "games", new, token, 429, FORWARDED)
    site.game(token, "local")
    assert "has 2 open games" in site.call("POST", "games", new, token, 429)
    site.game(site.player(), "local")
    assert "server is full" in site.call("POST", "games", new, site.player(), 503)
    site.enter(id, token).act("resign")
    site.game(token, "local")


def test_connections(serve):
    site = serve(spectators=1, address_connections=1, connections=4, greeting_seconds=0.5)
    line = site.alone("local")
    path = f"games/{line.state['id']}"

    def refusal(greeting, **options):
        refused = site.dial(path, greeting, **options)
        error = refused.next("refusal")["error"]
        with pytest.raises(ConnectionClosed):
            refused.next("state")
        return error

    assert "in time" in refusal(None)
    site.dial(path, {}, additional_headers=FORWARDED).next("state")
    assert "1 spectators" in refusal({})
    assert "Your network" in refusal(None, additional_headers=FORWARDED)
    for _ in range(2):
        site.enter(line.state["id"], line.token)
    assert "server is full" in refusal(None)


def test_a_thinking_bot_holds_up_no_other_game_and_its_queue_is_bounded(serve):
    site = serve(searches=1, hint_milliseconds=2000)
    asker, other = site.alone("local"), site.alone("local")
    asker.act("hint")
    assert "still thinking" in asker.refusal("hint")
    other.move()
    assert "busy" in other.refusal("hint")  # so that move was made during the search
    assert "busy" in site.call("POST", "games", {"game": "stones", "mode": "bot"}, other.token, 503)
    assert asker.next("hint")["path"] in asker.state["legal"]
