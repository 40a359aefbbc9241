"""Clients that have a token, and no cookie."""

import json

import httpx
from django.test import Client
from websockets.sync.client import connect

from accounts.models import User
from accounts.models.token import Scope
from accounts.services import tokens
from tests.support.clients import SOCKET_OPTIONS, Socket, fresh_nick
from tests.support.waiting import TIMEOUT_SECONDS


def token_for(nick, scope="play"):
    return tokens.create(User.objects.get(nick=nick), "test", Scope(scope))


def revoke_tokens(nick):
    tokens.revoke(User.objects.get(nick=nick))


def new_account(nick, is_bot=False):
    User.objects.create(nick=nick, is_bot=is_bot)
    return token_for(nick)


class ApiClient(Client):
    """For tests/site. It checks CSRF, as the real site does."""

    def __init__(self, user=None, scope="play", secret=None):
        self.secret = token_for(user.nick, scope) if user else secret
        headers = {"Authorization": f"Bearer {self.secret}"} if self.secret is not None else {}
        super().__init__(enforce_csrf_checks=True, headers=headers)

    def send(self, path, **fields):
        return self.post(f"/api{path}", json.dumps(fields), "application/json")

    def read(self, path):
        response = self.get(f"/api{path}")
        assert response.status_code == 200, response.text
        return response.json()


class Program:
    """For a real server."""

    def __init__(self, server, token, nick=None):
        self.server, self.token, self.nick = server, token, nick
        self.headers = {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(
            base_url=f"{server.url}/api",
            headers=self.headers,
            trust_env=False,
            verify=False,
            timeout=TIMEOUT_SECONDS,
        )

    @classmethod
    def new(cls, server, is_bot=False):
        nick = fresh_nick("Automat")
        return cls(server, server.backstage(new_account, nick, is_bot), nick)

    @classmethod
    def of(cls, person, scope="play"):
        token = person.server.backstage(token_for, person.nick, scope)
        return cls(person.server, token, person.nick)

    def read(self, path):
        return self.http.get(path).raise_for_status().json()

    def do(self, path, **fields):
        response = self.http.post(path, json=fields)
        assert response.status_code == 200, response.text
        return response.json()

    def invite(self, opponent, **fields):
        return self.do("/invitations", **{"opponent": opponent.nick, "size": "9x9", **fields})["id"]

    def start_game(self, red, **fields):
        return red.do(f"/invitations/{self.invite(red, colour='blue', **fields)}/accept")["game"]

    def command(self, game_id, kind, /, **fields):
        command = {"type": kind, "id": fresh_nick("command"), **fields}
        return self.http.post(f"/games/{game_id}/commands", json=command)

    def connect(self, path, **options):
        address = self.server.url.replace("http", "ws", 1) + path
        options = {"additional_headers": self.headers, **SOCKET_OPTIONS, **options}
        return Socket(connect(address, **options))

    def follow_news(self, query=""):
        socket = self.connect(f"/ws/me/{query}")
        socket.first = socket.next("me")
        return socket

    def sit_at(self, game_id):
        socket = self.connect(f"/ws/games/{game_id}/")
        socket.table = socket.next("table")
        return socket
