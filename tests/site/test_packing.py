"""A finished game's events in one row: the format, its readers, and the job that packs."""

import json
import logging
import zlib
from importlib import import_module
from random import Random

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.apps import apps
from django.db import OperationalError, connection
from django.db.migrations.exceptions import IrreversibleError

from games.live import packer
from games.lobby.serializers import games_json
from games.models import Event, Game, PackedEvents
from games.play import columns, packing, state_cache
from games.play.events import UnknownEventVersion, load_events, load_events_by_game
from games.play.locking import lock_game
from kropki.clock import TimeControl
from runtime import database, timestamps
from tests.support.backstage import copy_game, pack
from tests.support.diagrams import BLUE, RED
from tests.support.every_event import play_every_kind
from tests.support.matches import refused

LONG_AGO = 1_500_000_000_000


@pytest.fixture
def finished(match):
    return match(now=LONG_AGO).play("aa bb cc").won_by(BLUE)


@pytest.fixture
def every_kind(member, other, correspondence_game):
    slow = correspondence_game().play("aa bb")
    with lock_game(slow.id, slow.now) as locked:
        locked.pause(RED, slow.now + 1000)
    return [*play_every_kind(member, other), slow.won_by(RED).id]


def random_json(random, depth=3):
    kind = random.randrange(5 if depth else 3)
    if kind == 3:
        return [random_json(random, depth - 1) for _ in range(random.randrange(3))]
    if kind == 4:
        keys = random.sample(["a", "values", ""], random.randrange(4))
        return {key: random_json(random, depth - 1) for key in keys}
    plain = [None, True, False, 0, 1, 1.0, -0.5, "", "1", "żółć\0\ud800", 2**70]
    return random.choice(plain) if kind else random.randrange(-(10**13), 10**13)


def append_to(game):
    with lock_game(game.id, game.now) as locked:
        locked.events.append({"kind": "downtime", "time_given": 0, **locked.advance(locked.state)})


def test_any_json_comes_back_as_the_same_text(every_kind):
    events = [each for _, game in load_events_by_game(every_kind) for each in game]
    for random in map(Random, range(200)):
        values = random.choices(events, k=random.randrange(20))
        values += [each | {random.choice([*each, "new"]): random_json(random)} for each in values]
        values += [random_json(random) for _ in range(random.randrange(20))]
        random.shuffle(values)
        unpacked = columns.unpack(columns.pack({"other": [1], "wanted": values}), "wanted")
        assert json.dumps(unpacked) == json.dumps([values])


def test_the_format_of_version_1_stays_readable():
    objects = '["objects",{"at":["integers",[5,2]],"on":["values",[null,"a"]]}]'
    stored = zlib.compress(f'{{"data":["mixed",[0,1,0],[{objects},["values",[1.5]]]]}}'.encode())
    assert columns.unpack(stored, "data") == [[{"at": 5, "on": None}, 1.5, {"at": 7, "on": "a"}]]


def test_a_packed_game_gives_the_same_answers(client, every_kind):
    def answers():
        state_cache._latest.clear()
        paths = "/games/{}.sgf", "/games/{}.svg", "/api/games/{}"
        addresses = [path.format(game_id) for path in paths for game_id in every_kind]
        files = [client.get(address) for address in (*addresses, "/games.sgf")]
        assert {each.status_code for each in files} == {200}
        pages = [client.get(f"/games/{game_id}/") for game_id in every_kind]
        return (
            [each.getvalue() for each in files],
            [page.context["board_data"] for page in pages],
            json.dumps([load_events(game_id, 0, 100) for game_id in every_kind]),
            [state for _, state in games_json(every_kind)],
            [*map(state_cache.latest, every_kind)],
        )

    before = answers()
    assert before[0][-1].count(b"GM[40]") == len(every_kind)
    pack(*every_kind)
    assert (Event.objects.count(), PackedEvents.objects.count()) == (0, len(every_kind))
    assert answers() == before


def test_a_pack_takes_under_60_bytes_a_move(match):
    game, random = match(control=TimeControl(600_000, 5000)), Random(1)
    for position, dot in enumerate(x + y for x in "abcdefghi" for y in "acegi"):
        game.now += random.randrange(20_000)
        game.send((BLUE, RED)[position % 2], "move", position=position, move=dot)
    pack(game.won_by(BLUE).id)
    assert len(PackedEvents.objects.get().data) < 60 * game.game.moves


def test_events_that_are_added_later_follow_the_packed_ones(finished):
    events = finished.events
    pack(finished.id)
    append_to(finished)
    events.append(Event.objects.get().data)
    for _ in ("beside the pack", "in it"):
        assert dict(load_events_by_game([finished.id])) == {finished.id: events}
        for after, last in ((after, last) for after in range(-1, 7) for last in range(7)):
            assert load_events(finished.id, after, last) == events[max(after, 0) : last]
        pack(finished.id)
    assert not Event.objects.exists()


@pytest.mark.parametrize("has_pack", [False, True])
@pytest.mark.parametrize("query", [0, 1])
@pytest.mark.parametrize(
    "read",
    [lambda pk: load_events(pk, 0, 5), lambda pk: dict(load_events_by_game([pk]))[pk]],
    ids=["one", "many"],
)
def test_a_game_that_is_packed_between_a_reader_s_queries_is_read_whole(
    finished, read, query, has_pack
):
    if has_pack:
        pack(finished.id)
    append_to(finished)
    events, countdown = finished.events, iter(range(query, -100, -1))

    def pack_first(execute, *arguments):
        if next(countdown) == 0:
            pack(finished.id)
        return execute(*arguments)

    with connection.execute_wrapper(pack_first):
        assert read(finished.id) == events


def test_a_running_game_is_read_with_one_query(match, django_assert_num_queries):
    game = match().play("aa bb")
    with django_assert_num_queries(3):
        assert load_events(game.id, -5, 2)[1:] == load_events(game.id, 1, 2)
        assert len(dict(load_events_by_game([game.id]))[game.id]) == 2


def test_a_command_that_is_resent_after_packing_gets_its_first_answer(match):
    game = match().play("aa")
    move = {"id": "second", "position": 1, "move": "bb"}
    first = game.send(RED, "move", **move), game.send(RED, "resign", id="last")
    pack(game.id)
    assert (game.send(RED, "move", **move), game.send(RED, "resign", id="last")) == first
    with refused("game-over"):
        game.send(BLUE, "resign", id="last")


@pytest.mark.parametrize("newer", [Event, PackedEvents])
def test_a_pack_of_a_later_version_is_not_misread(finished, newer):
    Event.objects.filter(seq=2).update(version=2 if newer is Event else 1)
    pack(finished.id)
    newer.objects.update(version=2)
    with pytest.raises(UnknownEventVersion, match="version 2"):
        load_events(finished.id, 0, 4)


def test_a_worker_that_is_overtaken_stores_nothing(finished):
    stale = packing.prepare(finished.id)
    append_to(finished)
    events, fresh = finished.events, packing.prepare(finished.id)
    assert packing.store(stale)
    assert (packing.store(fresh), finished.events) == (False, events)
    pack(finished.id)
    assert (packing.store(stale), finished.events) == (False, events)


def test_rows_that_would_not_come_back_are_kept(finished, monkeypatch):
    monkeypatch.setattr(columns, "accumulate", list)
    with pytest.raises(packing.CannotPack):
        pack(finished.id)
    assert Event.objects.count() == 4


def test_the_migration_is_not_undone_once_a_game_is_packed(finished):
    undo = (
        import_module("games.migrations.0026_packed_events").Migration.operations[-1].reverse_code
    )
    undo(apps, None)
    pack(finished.id)
    with pytest.raises(IrreversibleError, match="Restore a backup"):
        undo(apps, None)


@pytest.fixture
def sweep(monkeypatch):
    """Runs one leader's job until it would wait for its next sweep."""

    async def in_this_thread(job, *args):
        return await sync_to_async(job)(*args)

    for name in ("read", "write", "run_in_own_thread"):
        monkeypatch.setattr(database, name, in_this_thread)
    monkeypatch.setattr(packer, "PAGE_SIZE", 2)
    monkeypatch.setattr(packer, "REST_FACTOR", 0)
    job = packer.Packer().job

    @async_to_sync
    async def run():
        job.wake.set()
        while job.wake.is_set():
            job.wake.clear()
            await job.run()

    return run


def unpacked_ids():
    return set(Event.objects.values_list("game", flat=True))


def test_the_job_packs_only_games_that_ended_a_while_ago(finished, match, sweep):
    copy_game(finished.id, 4, is_packed=False)
    running = match(now=LONG_AGO).play("aa")
    recent = match(now=timestamps.now_ms()).won_by(RED)
    sweep()
    assert unpacked_ids() == {running.id, recent.id}
    Game.objects.filter(pk=recent.id).update(ended_at=finished.game.ended_at)
    sweep()
    assert unpacked_ids() == {running.id}


def test_an_idle_sweep_is_one_query_that_reads_no_game(finished, sweep, django_assert_num_queries):
    copy_game(finished.id, 4)
    with django_assert_num_queries(1) as queries:
        sweep()
    assert "games_game" not in queries[0]["sql"]


def test_a_damaged_game_is_logged_and_holds_up_no_other(finished, sweep, caplog):
    copy_game(finished.id, 3, is_packed=False)
    damaged = Game.objects.order_by("pk").first()
    damaged.events.filter(seq=2).delete()
    sweep()
    assert (unpacked_ids(), damaged.pk in caplog.text) == ({damaged.pk}, True)


def test_a_game_that_the_database_fails_on_holds_up_no_other(finished, sweep, monkeypatch):
    copy_game(finished.id, 2, is_packed=False)
    first = Game.objects.order_by("pk").first().pk

    def prepare(game_id, prepare=packing.prepare):
        if game_id == first:
            raise OperationalError
        return prepare(game_id)

    monkeypatch.setattr(packing, "prepare", prepare)
    with pytest.raises(OperationalError):
        sweep()
    sweep()
    assert unpacked_ids() == {first}


def test_only_a_long_sweep_tells_of_its_progress(finished, match, sweep, monkeypatch, caplog):
    caplog.set_level(logging.INFO, packer.logger.name)
    copy_game(finished.id, 2, is_packed=False)
    sweep()
    assert caplog.messages == []

    game = match(now=LONG_AGO).won_by(RED)
    copy_game(game.id, 4, is_packed=False)
    monkeypatch.setattr(packer, "REPORT_INTERVAL_SECONDS", 0)
    sweep()
    progress = [each.removeprefix("Packing finished games: ") for each in caplog.messages]
    assert progress == ["2 of about 5.", "4 of about 5.", "5, and done."]
