"""The stored form of events, and the signals that announce them."""

import json
from typing import get_args, get_type_hints

import pytest
from pydantic import TypeAdapter

from games import signals
from games.models import Event
from games.play.events import GameEvent, UnknownEventVersion
from tests.support.diagrams import BLUE, RED
from tests.support.every_event import play_every_kind
from tests.support.matches import Match
from tests.support.server import ROOT

VERSION_1 = (ROOT / "tests/upgrade/releases/1/events.jsonl").read_text().splitlines()


@pytest.fixture
def listen():
    connected = []

    def connect(signal, listener):
        signal.connect(listener)
        connected.append((signal, listener))

    yield connect
    for signal, listener in connected:
        signal.disconnect(listener)


def without_totals(event):
    """Version 1 lacked only this field, which a migration adds."""
    event.get("count", {}).pop("totals", None)
    return event


def test_events_are_written_as_version_1_wrote_them_and_as_their_types_say(member, other):
    play_every_kind(member, other)
    written = list(Event.objects.order_by("pk").values_list("data", flat=True))
    assert TypeAdapter(list[GameEvent]).validate_json(json.dumps(written), strict=True) == written
    assert [*map(without_totals, written)] == [*map(json.loads, VERSION_1)]
    kinds = {
        kind for each in get_args(GameEvent) for kind in get_args(get_type_hints(each)["kind"])
    }
    assert {json.loads(line)["kind"] for line in VERSION_1} == kinds - {"vacation"}


def test_an_event_of_a_later_version_is_not_misread(client, match):
    game = match().play("aa").won_by(BLUE)
    Event.objects.filter(seq=1).update(version=2)
    with pytest.raises(UnknownEventVersion, match="version 2"):
        client.get(f"/games/{game.id}.sgf")


def test_a_listener_that_fails_undoes_the_end_and_the_ratings(member, other, listen):
    def fail(**signal):
        raise LookupError

    game = Match(member, other, is_rated=True).play("aa bb")
    listen(signals.game_ended, fail)
    with pytest.raises(LookupError):
        game.send(RED, "resign")
    assert (game.game.result, len(game.events), member.ratings.exists()) == ("", 2, False)


def test_events_are_announced_once_and_only_after_the_commit(
    match, listen, django_capture_on_commit_callbacks
):
    game, heard = match(), []
    listen(signals.events_committed, lambda events, **signal: heard.append(events))
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            game.send(BLUE, "move", id="the same", position=0, move="aa")
        assert heard == []
    assert heard == [{game.id: game.events}]


def test_a_listener_that_fails_after_the_commit_does_not_refuse_the_move(
    match, listen, django_capture_on_commit_callbacks, caplog
):
    game = match()
    listen(signals.events_committed, lambda **signal: 1 / 0)
    with django_capture_on_commit_callbacks(execute=True):
        game.play("aa")
    assert (game.game.moves, "ZeroDivisionError" in caplog.text) == (1, True)
