"""Backups, and moving to PostgreSQL."""

import json
import subprocess
import threading
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

import psycopg
import pytest

from accounts.models import User
from tests.support import services
from tests.support.clients import PASSWORD, Person, play
from tests.support.server import NO_RATE_LIMITS, Server, migrated_postgresql
from tests.support.waiting import eventually

POINTS = [
    x + y
    for x in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    for y in "acegikmoqsuwyACEGIKMOQSUWY"
]


def open_to_others(folder):
    return [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


@contextmanager
def game_going_on(server):
    blue, red = Person.member(server), Person.member(server)
    game_id = blue.start_game(red, size="52", clock="none")
    sockets, is_over = (blue.sit_at(game_id), red.sit_at(game_id)), threading.Event()

    def keep_playing():
        for pair in zip(POINTS[::2], POINTS[1::2], strict=True):
            if not is_over.wait(0.05):
                play(*sockets, pair)

    thread = threading.Thread(target=keep_playing)
    thread.start()
    eventually(lambda: len(sockets[0].events) > 4)
    try:
        yield (blue, red), game_id, sockets[0].events
    finally:
        is_over.set()
        thread.join()
    # So that there are moves which no backup has, however the threads took turns.
    play(*sockets, ["ZZ", "XZ"])


def check_restored(server, players, game_id, events, before_backup):
    blue, red = (player.on_another_device(server).sit_at(game_id) for player in players)
    *kept, downtime = blue.events
    assert (downtime["kind"], blue.table["you"]) == ("downtime", "blue")
    assert before_backup <= len(kept) < len(events)
    assert kept == events[: len(kept)]
    play(*((blue, red) if downtime["turn"] == "blue" else (red, blue)), ["ab", "bb"])


def test_a_file_made_during_play_restores_whole_on_a_new_machine(tmp_path):
    file = tmp_path / "backup"
    with (
        Server(tmp_path, **NO_RATE_LIMITS) as server,
        game_going_on(server) as (players, game_id, events),
    ):
        before = len(events)
        assert server.manage("backup", file).returncode == 0
    (tmp_path / "new").mkdir()
    restored = Server(tmp_path / "new")
    run = restored.manage("restore", file)
    assert (run.returncode, run.stderr, open_to_others(file)) == (0, "", [])
    with restored:
        check_restored(restored, players, game_id, events, before)


@pytest.mark.slow
def test_a_password_link_is_made_during_play(tmp_path):
    with Server(tmp_path, **NO_RATE_LIMITS) as server, game_going_on(server) as (players, _, _):
        link = server.manage("password_link", players[0].nick).stdout
        assert link.startswith(f"{server.url}/accounts/password/reset/")


@pytest.mark.slow
def test_backups_of_postgresql_taken_during_play_restore_whole(tmp_path):
    file, bare, cut = tmp_path / "backup", tmp_path / "bare", tmp_path / "cut"
    with migrated_postgresql() as old, services.postgresql() as new:
        with (
            Server(tmp_path, DATABASE_URL=old.url, **NO_RATE_LIMITS) as server,
            game_going_on(server) as (players, game_id, events),
        ):
            before = len(events)
            assert server.manage("backup", file).returncode == 0
            assert "File exists" in server.manage("backup", file).stderr
            assert "Stop it first" in server.manage("restore", file).stderr
        subprocess.run(["pg_dump", "--format", "custom", "--file", bare, old.url], check=True)
        cut.write_bytes(bare.read_bytes()[:-2000])
        (tmp_path / "new").mkdir()
        restored = Server(tmp_path / "new", DATABASE_URL=new.url)
        assert "no secret key" in restored.manage("restore", bare).stderr
        with psycopg.connect(new.url) as later:
            later.execute("CREATE TABLE later (player bigint REFERENCES accounts_user)")
        run = restored.manage("restore", file)
        assert (run.returncode, run.stderr, open_to_others(file)) == (0, "", [])
        assert "Cannot restore" in restored.manage("restore", cut).stderr
        assert "set DATABASE_URL" in restored.manage("restore", file, DATABASE_URL="").stderr
        with restored:
            check_restored(restored, players, game_id, events, before)
        replaced = max((tmp_path / "new/data").glob("replaced-*"))
        assert (open_to_others(replaced), restored.manage("restore", replaced).stderr) == ([], "")


def leave_a_gap_in_the_ids():
    user = User.objects.create(nick="Gone")
    last_id = user.pk
    user.delete()
    return last_id


def first_new_id():
    return User.objects.create(nick="New").pk


def test_everything_moves_from_sqlite_to_postgresql_and_is_backed_up_there(tmp_path):
    def seen_by(person):
        paths = ["/games.sgf?player=" + person.nick, "/api/games", "/accounts/data.zip"]
        games, api, archive = (person.http.get(path) for path in paths)
        files = ZipFile(BytesIO(archive.content))
        account = json.loads(files.read("account.json"))
        # It changes as the sockets close.
        del account["last_visit"]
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
        last_id = server.backstage(leave_a_gap_in_the_ids)
    with migrated_postgresql() as database:
        moved = Server(tmp_path, DATABASE_URL=database.url)
        files = set(tmp_path.rglob("*"))
        run = moved.manage("move_to_postgresql")
        assert (run.returncode, run.stderr, set(tmp_path.rglob("*")) - files) == (0, "", set())
        assert "already has players" in moved.manage("move_to_postgresql").stderr
        assert moved.manage("backup", "--keep", "14", tmp_path / "nightly").returncode == 0
        [backup] = (tmp_path / "nightly").glob("kropki-*")
        assert (open_to_others(backup), moved.manage("restore", backup).stderr) == ([], "")
        with moved:
            assert moved.backstage(first_new_id) == last_id + 1
            assert seen_by(member.on_another_device(moved)) == before
            assert (
                Person(moved)
                .post("/accounts/login/", username=rival.nick, password=PASSWORD)
                .is_redirect
            )
            assert Person.member(moved).start_game(Person.guest(moved))
