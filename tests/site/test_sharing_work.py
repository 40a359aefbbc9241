"""Work that many people ask for at once is done once, or within a bound."""

from concurrent.futures import Future

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Relationship, User
from games.lobby import drawing, fragments
from games.lobby.readers import Reader, Readers
from games.play import state_cache
from runtime.computer import pool
from tests.support.diagrams import BLUE, RED


def members(count):
    users = [User.objects.create(nick=f"Gracz{number:03}") for number in range(count)]
    return {user.pk: user.nick for user in users}


def follow(owner, other):
    Relationship.objects.create(owner_id=owner, other_id=other, kind=Relationship.Kind.FOLLOWS)


def test_more_followers_need_no_more_queries_and_no_rendering(monkeypatch):
    online = members(20)
    ids, shared = list(online), drawing.draw(online, ["en"])
    for owner, other in zip(ids, reversed(ids), strict=True):
        follow(owner, other)

    def queries_for(user_ids):
        with CaptureQueriesContext(connection) as queries:
            Readers({Reader(pk, "en") for pk in user_ids}).views(shared)
        return len(queries)

    assert queries_for(ids) == queries_for(ids[:1])
    monkeypatch.setattr(fragments, "render_to_string", lambda *_: pytest.fail("rendered again"))
    queries_for(ids)


def test_a_client_has_one_question_pending_at_most(monkeypatch):
    monkeypatch.setattr(pool, "_jobs", {})
    monkeypatch.setattr(pool._pool, "submit", lambda _job, seconds: Future())
    pool.submit("one pupil", print, 1)
    pool.submit("another", print, 1)
    with pytest.raises(pool.Busy):
        pool.submit("one pupil", print, 1)


def test_a_client_may_ask_again_the_moment_it_has_its_answer(monkeypatch):
    client, first, asked_again = "hasty", Future(), []
    futures = iter([first, Future()])
    monkeypatch.setattr(pool, "_jobs", {})
    monkeypatch.setattr(pool._pool, "submit", lambda _job, seconds: next(futures))
    first.add_done_callback(lambda _first: asked_again.append(pool.submit(client, print, 1)))
    pool.submit(client, print, 1)
    first.set_result(None)
    assert len(asked_again) == 1


def test_relayed_events_advance_a_cached_state_only_in_order_and_never_over_a_takeback(match):
    game = match().play("aa bb cc")
    game.send(RED, "accept", offer=game.send(BLUE, "offer", kind="takeback").seq)
    state_cache._latest[game.id] = state_cache.State.at_start(game.game)
    events = game.events

    def seq_after(relayed):
        state_cache.advance(game.id, relayed)
        return state_cache.cached(game.id, 0).seq

    assert [*map(seq_after, (events[1:2], events[:2], events[:2], events[2:]))] == [0, 2, 2, 2]
    assert state_cache.latest(game.id).moves == 2
