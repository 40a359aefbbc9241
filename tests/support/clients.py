"""A client that knows only the documented forms and the socket protocol."""

import itertools
import json
import ssl

import httpx
from websockets.sync.client import connect

from tests.support.waiting import TIMEOUT_SECONDS

PASSWORD = "kratka w zeszycie"
# No pings of the client's own, which give up on a server that a test has frozen.
SOCKET_OPTIONS = {
    "proxy": None,
    "max_queue": None,
    "open_timeout": TIMEOUT_SECONDS,
    "ping_interval": None,
}
_numbers = itertools.count(1)


def fresh_nick(stem="Gracz"):
    return f"{stem}{next(_numbers)}"


class Person:
    def __init__(self, server, cookies=None, **options):
        self.server = server
        options = {
            "verify": server.tls or False,
            "trust_env": False,
            "timeout": TIMEOUT_SECONDS,
            **options,
        }
        headers = {"Origin": server.url}
        self.http = httpx.Client(base_url=server.url, cookies=cookies, headers=headers, **options)
        self.nick = None

    @classmethod
    def guest(cls, server):
        person = cls(server)
        person.nick = fresh_nick("*gość")
        assert person.post("/accounts/guest/", nick=person.nick).is_redirect
        return person

    @classmethod
    def member(cls, server):
        person = cls(server)
        person.nick = fresh_nick("Żaneta")
        passwords = {"password1": PASSWORD, "password2": PASSWORD}
        assert person.post("/accounts/signup/", nick=person.nick, **passwords).is_redirect
        return person

    def on_another_device(self, server=None):
        twin = Person(server or self.server, self.http.cookies)
        twin.nick = self.nick
        return twin

    def post(self, path, files=None, **fields):
        if "csrftoken" not in self.http.cookies:
            self.http.get("/")
        fields["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        return self.http.post(path, data=fields, files=files)

    def invite(self, **fields):
        response = self.post("/invitations/new/", **fields)
        assert response.is_redirect, response.text
        return response.headers["location"]

    def start_game(self, red, **fields):
        """Plays Blue, and returns the game's id."""
        return red.post(self.invite(colour="blue", **fields)).headers["location"].split("/")[2]

    def connect(self, path, **options):
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        options = {"origin": self.server.url, **SOCKET_OPTIONS, **options}
        if tls := self.server.tls:
            # The client reads in one thread as it writes in another, and TLS 1.3's session tickets,
            # which come just then, can make it hang.
            tls.maximum_version = ssl.TLSVersion.TLSv1_2
            options["ssl"] = tls
        address = self.server.url.replace("http", "ws", 1) + path
        return Socket(connect(address, additional_headers={"Cookie": cookies}, **options))

    def sit_at(self, game_id, after=0):
        socket = self.connect(f"/ws/games/{game_id}/?after={after}")
        socket.table = socket.next("table")
        return socket


class Socket:
    def __init__(self, connection):
        self.raw = connection.__enter__()
        self.events = []
        self._unread = []

    @property
    def position(self):
        return self.events[-1]["position"] if self.events else 0

    def next(self, *types, seconds=TIMEOUT_SECONDS, **fields):
        """The first message not yet returned that is of one of the types and has the fields."""
        for index in itertools.count():
            if index == len(self._unread):
                self._receive(seconds)
            message = self._unread[index]
            if message["type"] in types and fields.items() <= message.items():
                return self._unread.pop(index)
        raise AssertionError

    def forget(self, kind):
        """Drops the messages of a type that have been received but not returned."""
        self._unread = [each for each in self._unread if each["type"] != kind]

    def wait_for(self, seq):
        while not self.events or self.events[-1]["seq"] < seq:
            self._receive(TIMEOUT_SECONDS)

    def send(self, kind, /, **fields):
        command = {"type": kind, "id": fresh_nick("command"), **fields}
        self.raw.send(json.dumps(command))
        return command["id"]

    def answer_to(self, command_id):
        return self.next("ack", "refused", "preview", id=command_id)

    def ask(self, kind, /, **fields):
        return self.answer_to(self.send(kind, **fields))

    def do(self, kind, /, **fields):
        """Sends a command that must succeed, and returns its seq."""
        answer = self.ask(kind, **fields)
        assert answer["type"] == "ack", answer
        self.wait_for(answer["seq"])
        return answer["seq"]

    def move(self, move, **fields):
        return self.do("move", position=self.position, move=move, **fields)

    def close(self):
        self.raw.close()

    def _receive(self, seconds):
        message = json.loads(self.raw.recv(timeout=seconds))
        self._unread.append(message)
        if message["type"] == "event":
            self.events.append(message)


def play(first, second, moves):
    """The two take turns, each waiting to see the other's move."""
    for move in moves:
        second.wait_for(first.move(move))
        first, second = second, first
