"""What `/ws/me/` reads. tests/live/test_api.py has its messages on real sockets."""

import asyncio
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.utils import timezone

from accounts.models import User
from games.live.news import NewsConsumer, NewsRoom
from games.lobby import invitations, news, rotation
from games.models import Invitation
from kropki import Colour, Options
from kropki.clock import TimeControl
from realtime import rooms
from realtime.relay import relay
from runtime import database, timestamps
from tests.support.matches import Match


class Socket(NewsConsumer):
    def __init__(self, user):
        super().__init__()
        self.user_id, self.messages = user.pk, []
        self.room = NewsRoom.open(str(user.pk))
        self.room.join(self)

    async def send_json(self, message):
        self.messages.append(message)

    def take(self):
        taken, self.messages = self.messages, []
        return [each["type"] for each in taken]


@pytest.fixture
def follow(monkeypatch):
    # Live play's own threads would not see this test's transaction.
    monkeypatch.setattr(database, "_run", lambda threads, job: sync_to_async(job)())
    for name, value in {"opened": {}, "_stale": set(), "_wake": asyncio.Event()}.items():
        monkeypatch.setattr(NewsRoom, name, value)
    monkeypatch.setattr(rooms, "_followers", {})

    def follow(*users):
        sockets = [*map(Socket, users)]
        refresh(), refresh()
        assert [each.take() for each in sockets] == [["me"]] * len(users)
        return sockets

    return follow


def refresh(*, catch_up=False):
    """Returns the ids of the accounts that were read."""
    stale, NewsRoom._stale = NewsRoom._stale, set()
    if catch_up:
        stale.update(async_to_sync(NewsRoom.find_stale)([*NewsRoom.opened.values()]))
    if stale:
        async_to_sync(NewsRoom.refresh_all)(stale)
    return {int(room.id) for room in stale}


def players(count):
    return [User.objects.create(nick=f"p{number}") for number in range(count)]


def slow_game(blue, red):
    return Match(blue, red, control=TimeControl.correspondence(3), now=timestamps.now_ms())


def test_a_move_costs_only_its_game_and_its_players(follow, monkeypatch):
    ola, jan, ewa = players(3)
    moved, _, _ = slow_game(ola, jan), slow_game(ola, jan), slow_game(ola, ewa)
    sockets = follow(ola, jan, ewa)
    loaded, load = [], news.games_json
    monkeypatch.setattr(news, "games_json", lambda ids: loaded.extend(ids) or load(ids))
    moved.play("aa")
    rooms.mark_followers_stale(f"game-{moved.id}")
    assert (refresh(), loaded) == ({ola.pk, jan.pk}, [moved.id])
    assert [each.take() for each in sockets] == [["turn"], ["turn"], []]


def test_an_invitation_and_its_game_are_announced_to_their_accounts_alone(
    follow, monkeypatch, django_capture_on_commit_callbacks
):
    ola, jan, ewa = players(3)
    sockets = follow(ola, jan, ewa)
    monkeypatch.setattr(relay, "call_on_loop", lambda callback, *args: callback(*args))

    def heard_after(step, *args, **kwargs):
        with django_capture_on_commit_callbacks(execute=True):
            step(*args, **kwargs)
        assert refresh() == {ola.pk, jan.pk}
        assert sockets[0].messages
        return sockets[1].take()

    assert heard_after(invitations.invite, ola, Options(), None, invitee=jan) == ["invitation"]
    assert heard_after(Invitation.objects.all().withdraw) == ["invitation-closed"]
    to_anyone = invitations.invite(ola, Options(), None)
    assert heard_after(invitations.accept, to_anyone.pk, jan) == ["game-started"]


def test_live_games_and_invitations_catch_up_at_once_and_slow_games_in_turn(follow, monkeypatch):
    users = players(8)
    slow = [slow_game(*users[at : at + 2]) for at in (0, 2)]
    live = Match(*users[4:6], now=timestamps.now_ms())
    invitations.invite(users[6], Options(), None, invitee=users[7])
    sockets = follow(*users)
    monkeypatch.setattr(rotation, "MAX_ROWS_AT_ONCE", 0)
    assert refresh(catch_up=True) == set()

    for match in (*slow, live):
        match.play("aa")
    Invitation.objects.update(expires_at=timezone.now())
    assert refresh(catch_up=True) == {user.pk for user in users[4:]}
    assert [each.take() for each in sockets[4:]] == [["turn"]] * 2 + [["invitation-closed"]] * 2

    monkeypatch.setattr(rotation, "MAX_ROWS_AT_ONCE", 4)
    assert [len(refresh(catch_up=True)) for _ in range(2)] == [2, 2]
    assert [each.take() for each in sockets[:4]] == [["turn"]] * 4


def test_an_account_read_with_one_that_is_further_behind_hears_of_no_old_game(member, other):
    ended_at = timezone.now() - timedelta(minutes=1)
    match = Match(member, other, now=timestamps.from_datetime(ended_at)).won_by(Colour.RED)
    behind = news.Standing({}, {}, ended_at - timedelta(seconds=1))
    read = news.read_standings({member.pk: behind, other.pk: news.Standing({}, {})})
    assert ([*read[member.pk].games], [*read[other.pk].games]) == ([match.id], [])
