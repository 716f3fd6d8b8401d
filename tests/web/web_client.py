"""A client of the routes in docs/web.md."""

import http.client
import json
from contextlib import ExitStack
from pathlib import Path

from websockets.sync.client import connect

HEX = Path(__file__).resolve().parents[2] / "examples/games/hex.cpp"
TINY, ASSORTED, BIDS = (
    Path(__file__).resolve().parents[1] / f"data/games/{name}.cpp"
    for name in ("tiny", "assorted", "bids")
)


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.state = None

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def next(self, *types):
        """The next message of one of these types. A refusal that is not awaited fails the test."""
        while True:
            message = json.loads(self.socket.recv(timeout=20))
            if message["type"] == "state":
                self.state = message
            if message["type"] in types:
                return message
            assert message["type"] != "refusal", message

    def until(self, **fields):
        while any(self.state[key] != value for key, value in fields.items()):
            self.next("state")
        return self.state

    def sync(self):
        self.send("ping")
        self.next("pong")
        return self.state

    def act(self, type, **fields):
        self.send(type, **fields)
        return self.sync()

    def move(self, move=None):
        """Waits for the turn. With no move given, it plays the first legal one."""
        while not self.state["legal"]:
            self.next("state")
        move = move or self.state["legal"][0]["move"]
        self.send("move", ply=len(self.state["moves"]), move=move)
        self.next("ack")
        return move

    def refusal(self, type, **fields):
        self.send(type, **fields)
        return self.next("refusal")["error"]


class Site(ExitStack):
    def __init__(self, port):
        super().__init__()
        self.port = port
        self.url = f"http://127.0.0.1:{port}/"

    def fetch(self, method, path, body=None, token=None, headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        connection.request(method, path, json.dumps(body) if type(body) is dict else body, headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def call(self, method, path, body=None, token=None, status=200, headers=()):
        response = self.fetch(method, f"/api/{path}", body, token, headers)
        assert response.status == status, response.body
        answer = json.loads(response.body)
        return answer if status == 200 else answer["error"]

    def player(self, name="Guest"):
        return self.call("POST", "players", {"name": name})["token"]

    def game(self, token, mode, game="stones", **fields):
        return self.call("POST", "games", {"game": game, "mode": mode, **fields}, token)["id"]

    def dial(self, path, greeting=None, **options):
        url = f"ws://127.0.0.1:{self.port}/api/{path}"
        options |= {"proxy": None, "max_queue": None, "close_timeout": 1}
        line = Socket(self.enter_context(connect(url, **options)))
        if greeting is not None:
            line.socket.send(json.dumps(greeting))
        return line

    def enter(self, id, token=None):
        line = self.dial(f"games/{id}", {"token": token})
        line.token = token
        line.next("state")
        return line

    def alone(self, mode, game="stones", **fields):
        token = self.player()
        return self.enter(self.game(token, mode, game, **fields), token)

    def online(self, game="stones", plies=0, **fields):
        """The first player's line and the second's, after so many moves."""
        first = self.alone("online", game, **fields)
        second = self.enter(first.state["id"], self.player("Second"))
        second.act("join")
        for ply in range(plies):
            (first, second)[ply % 2].move()
        first.sync()
        second.sync()
        return first, second
