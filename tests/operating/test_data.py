"""Backups, and moving to PostgreSQL, with the commands that docs/operating.md gives."""

import json
import re
import shlex
import subprocess
import threading
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.support import services
from tests.support.clients import PASSWORD, Person, play
from tests.support.server import NO_RATE_LIMITS, ROOT, Server
from tests.support.waiting import eventually

POINTS = [
    x + y
    for x in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    for y in "acegikmoqsuwyACEGIKMOQSUWY"
]


def documented(start):
    guide = (ROOT / "docs/operating.md").read_text()
    return shlex.split(re.search(rf"^(?:\S+=\S+ )?({start}.*)$", guide, re.MULTILINE)[1])


@contextmanager
def game_going_on(server):
    blue, red = Person.member(server), Person.member(server)
    game_id = blue.start_game(red, size="52", clock="none")
    sockets, is_over = (blue.sit_at(game_id), red.sit_at(game_id)), threading.Event()

    def keep_playing():
        for pair in zip(POINTS[::2], POINTS[1::2], strict=True):
            if not is_over.wait(0.01):
                play(*sockets, pair)

    thread = threading.Thread(target=keep_playing)
    thread.start()
    eventually(lambda: len(sockets[0].events) > 10)
    try:
        yield (blue, red), game_id, sockets[0].events
    finally:
        is_over.set()
        thread.join()


def check_restored(server, players, game_id, events, before_backup):
    blue, red = (player.on_another_device(server).sit_at(game_id) for player in players)
    *kept, downtime = blue.events
    assert (downtime["kind"], blue.table["you"]) == ("downtime", "blue")
    assert before_backup <= len(kept) < len(events)
    assert kept == events[: len(kept)]
    play(*((blue, red) if downtime["turn"] == "blue" else (red, blue)), ["ab", "bb"])


@pytest.mark.slow
def test_sqlite_is_backed_up_and_a_password_link_is_made_during_play(tmp_path):
    (tmp_path / "new/data").mkdir(parents=True)
    key = {"KROPKI_SECRET_KEY": "the same", **NO_RATE_LIMITS}
    with Server(tmp_path, **key) as server, game_going_on(server) as (players, game_id, events):
        before = len(events)
        assert server.manage("backup", tmp_path / "new/data/kropki.sqlite3").returncode == 0
        link = server.manage("password_link", players[0].nick).stdout
        assert link.startswith(f"{server.url}/accounts/password/reset/")
        assert "File exists" in server.manage("backup", tmp_path / "new/data/kropki.sqlite3").stderr
    with Server(tmp_path / "new", **key) as restored:
        check_restored(restored, players, game_id, events, before)


@pytest.mark.slow
def test_a_backup_of_postgresql_taken_during_play_restores_whole(tmp_path):
    def run(program, database):
        name, *arguments = (
            each.replace("$DATABASE_URL", database.url) for each in documented(program)
        )
        subprocess.run(
            [services.postgresql_programs() / name, *arguments], cwd=tmp_path, check=True
        )

    with services.postgresql() as old, services.postgresql() as new:
        with (
            Server(tmp_path, DATABASE_URL=old.url, **NO_RATE_LIMITS) as server,
            game_going_on(server) as (players, game_id, events),
        ):
            before = len(events)
            run("pg_dump", old)
            run("pg_restore", new)
        with Server(tmp_path, DATABASE_URL=new.url) as restored:
            check_restored(restored, players, game_id, events, before)


def test_everything_moves_from_sqlite_to_postgresql(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def seen_by(person):
        paths = ["/games.sgf?player=" + person.nick, "/api/games", "/accounts/data.zip"]
        games, api, archive = (person.http.get(path) for path in paths)
        files = ZipFile(BytesIO(archive.content))
        account = json.loads(files.read("account.json"))
        return games.text, api.text.replace(person.server.url, ""), account

    with Server(tmp_path) as server:
        member, rival = Person.member(server), Person.member(server)
        game_id = member.start_game(rival, variant="no-territory", stakes="rated", start="cross")
        blue, red = member.sit_at(game_id), rival.sit_at(game_id)
        play(blue, red, ["cb", "cc", "bc", "gg", "dc", "gh", "cd"])
        blue.ask("chat", text="Żółć")
        red.do("stop")
        blue.do("stop")
        member.post("/games/import/", text="(;GM[40]SZ[9]PB[Точка];B[aa](;W[bb])(;W[cc]C[albo]))")
        before = seen_by(member)
    with services.postgresql() as database:
        assert server.manage(*documented("kropki dumpdata")[1:]).returncode == 0
        for command in ("kropki migrate", "kropki loaddata"):
            run = server.manage(*documented(command)[1:], DATABASE_URL=database.url)
            assert run.returncode == 0, run.stderr
        with Server(tmp_path, DATABASE_URL=database.url) as moved:
            assert seen_by(member.on_another_device(moved)) == before
            assert (
                Person(moved)
                .post("/accounts/login/", username=rival.nick, password=PASSWORD)
                .is_redirect
            )
            assert Person.member(moved).start_game(Person.guest(moved))
