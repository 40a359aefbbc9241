"""What players are told, and that it is told once."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.db import transaction

from accounts.models import Relationship
from games.correspondence import vacations
from games.correspondence.tracking import warn_of_low_time
from games.lobby import invitations
from games.lobby.readers import Reader, Readers
from games.models import PrivateBoard, Seat, Vacation
from games.play.presence import room_of
from kropki import Options
from kropki.clock import DAY_MS, TimeControl
from notifications import kinds, services
from notifications.models import KINDS, Kind, Notification
from players.services import deletion
from runtime import timestamps
from tests.support.chat import post_line
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import START, Match

BLUE_TO_MOVE, RED_TO_MOVE = "It is your turn against Bartek.", "It is your turn against Żaneta."


def told(user):
    return [str(each) for each in user.notifications.order_by("pk").unread()]


def say(user, game):
    post_line(user.pk, room_of(game.id), "hej")


def test_invitations_and_their_answers(member, other):
    def invite():
        return invitations.invite(member, Options(), None, invitee=other).pk

    cancelled = invite()
    assert told(other) == ["Żaneta invites you to play."]
    invitations.cancel(cancelled, member)
    invitations.decline(invite(), other)
    accepted, _withdrawn = invite(), invite()
    invitations.accept(accepted, other)
    assert told(other) == []
    assert told(member) == ["Bartek declined your invitation.", "Bartek accepted your invitation."]


def test_an_acceptance_is_shown_only_until_its_game_ends(client_of, member, other):
    game = invitations.accept(invitations.invite(member, Options(), None, invitee=other).pk, other)
    assert "accepted your" in client_of(member).get("/inbox/").text
    Match.of(game.pk, timestamps.now_ms()).play("aa bb").won_by(BLUE)
    assert "accepted your" not in client_of(member).get("/inbox/").text


def test_a_warning_gives_way_to_one_for_the_deadline_after_a_vacation(
    client_of, member, correspondence_game
):
    def is_warned():
        return "runs out on" in client_of(member).get("/inbox/").text

    game = correspondence_game().play("aa bb")
    warn_of_low_time(game.game.deadline - 2)
    assert is_warned()
    vacations.begin(member, 5, game.game.deadline - 1)
    assert not is_warned()
    warn_of_low_time(game.game.deadline - 1)
    assert is_warned()


def test_only_the_player_to_move_has_a_turn_and_only_a_standing_offer_is_shown(
    member, other, correspondence_game
):
    game = correspondence_game()
    assert (told(member), told(other)) == ([BLUE_TO_MOVE], [])
    game.send(BLUE, "offer", kind="draw")
    game.play("aa")
    assert (told(member), told(other)) == ([], ["Żaneta offers a draw.", RED_TO_MOVE])
    game.play("bb")
    assert (told(member), told(other)) == ([BLUE_TO_MOVE], [])


def test_the_dots_after_stop_are_one_turn(member, other, correspondence_game):
    game = correspondence_game(variant=NO_TERRITORY).play("aa ba")
    game.send(BLUE, "stop")
    assert told(other) == [RED_TO_MOVE]
    services.mark_read(other)
    game.play("ee ef")
    assert told(member) == told(other) == []


def test_a_clock_that_runs_out_with_nobody_online_ends_the_game_and_tells_each_once(
    member, other, correspondence_game
):
    game = correspondence_game().play("aa bb")
    game.now += 3 * DAY_MS + 2000
    warn_of_low_time(game.now)
    assert game.sweep() == game.sweep() == "W+T"
    warn_of_low_time(game.now)
    assert (told(member), told(other)) == (
        ["You lost against Bartek."],
        ["You won against Żaneta."],
    )


@pytest.mark.parametrize(("days", "hours_before"), [(1, 6), (3, 18), (14, 24)])
def test_a_vacation_takes_a_warning_back_and_another_comes_after_it(
    member, correspondence_game, days, hours_before
):
    game = correspondence_game(days).play("aa bb")
    due = game.game.deadline - hours_before * DAY_MS // 24

    def warnings_at(now):
        services.mark_read(member)
        warn_of_low_time(now)
        return len(told(member))

    assert warnings_at(due - 1) == 0
    vacations.begin(member, 2, due + 1)
    assert warnings_at(due + DAY_MS) == 0
    assert warnings_at(due + 2 * DAY_MS + 1) == 1
    assert "runs out on" in told(member)[0]
    vacations.begin(member, 1, due + 2 * DAY_MS + 2)
    assert told(member) == []
    assert warnings_at(due + 3 * DAY_MS) == 0
    assert warnings_at(due + 3 * DAY_MS + 5) == 1
    game.now = due + 3 * DAY_MS + 5
    assert warnings_at(game.play("cc dd").game.deadline - 1) == 1


def test_a_live_game_tells_only_a_player_who_is_away(member, other, guest):
    game = Match(member, other, control=TimeControl(60_000)).play("aa bb")
    say(member, game)
    assert told(member) == told(other) == []
    Seat.objects.filter(user=other).update(away_since=START)
    for author in (member, member, guest):
        say(author, game)
    game.won_by(RED)
    assert told(member) == []
    assert told(other) == ["Żaneta wrote to you at the table.", "You won against Żaneta."]


def test_a_block_silences_a_player_but_not_the_clock(member, other, correspondence_game):
    game = correspondence_game()
    say(member, game)
    other.relationships.create(other=member, kind=Relationship.Kind.BLOCKS)
    game.send(BLUE, "offer", kind="draw")
    game.play("aa")
    assert told(other) == [RED_TO_MOVE]
    other.relationships.all().delete()
    assert "Żaneta offers a draw." not in told(other)


def test_a_notification_falls_with_the_transaction_that_caused_it(other, correspondence_game):
    game = correspondence_game()
    with transaction.atomic():
        game.play("aa")
        transaction.set_rollback(True)
    assert told(other) == []


def test_every_page_counts_the_unread_and_a_page_reads_its_own(
    client_of, member, correspondence_game
):
    client, (one, _another) = client_of(member), (correspondence_game(), correspondence_game())
    assert 'id="unread-count">2<' in client.get("/rules/").text
    assert 'id="unread-count">1<' in client.get(one.url).text
    reader = Reader(member.pk, "en", one.url)
    view = Readers({reader}).views(None)[reader]
    assert (view["unread"], view["unread_here"], view["notices"]) == (1, 1, [])
    client.post("/inbox/read/", {"url": one.url}, content_type="application/json")
    newest = client.get("/inbox/").context["newest_unread"]
    assert len(told(member)) == 1
    later = correspondence_game()
    client.post("/inbox/", {"newest": newest})
    assert [each.url for each in member.notifications.unread()] == [later.url]


def test_another_app_can_add_a_kind(client_of, member, monkeypatch):
    # Restored afterwards, since making a kind registers it.
    monkeypatch.setitem(KINDS, "round", None)
    kind = Kind(
        "round",
        "Rounds",
        lambda each: f"<Round {each.data['number']}>",
        holds=kinds.always,
    )
    for number in (1, 1, 2):
        services.notify(kind, member.pk, "/rounds/", number, number=number)
    assert told(member) == ["<Round 2>"]
    assert "&lt;Round 2&gt;" in client_of(member).get("/inbox/").text
    assert "Rounds" in client_of(member).get("/inbox/settings/").text
    services.mark_read(member)
    services.notify(kind, member.pk, "/rounds/", 2, number=2)
    assert told(member) == []


def test_the_download_has_it_all_and_deleting_the_account_removes_it(
    client_of, member, other, correspondence_game
):
    game, client = correspondence_game().play("aa bb"), client_of(member)
    client.post(
        f"{game.url}notes/", {"notes": "plan", "previous": ""}, content_type="application/json"
    )
    client.post("/inbox/settings/", {"push": ["turn"]})
    vacations.begin(member, 1, START)
    account = json.loads(
        ZipFile(BytesIO(client.get("/accounts/data.zip").getvalue())).read("account.json")
    )
    for part in ("vacations", "private_boards", "notifications", "notification_choices"):
        assert len(account[part]) == 1
    deletion.delete_account(member)
    assert PrivateBoard.objects.count() == Vacation.objects.count() == 0
    assert [str(each) for each in Notification.objects.current()] == [
        "You won against (deleted account)."
    ]
