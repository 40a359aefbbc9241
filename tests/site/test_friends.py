"""The card, the menu's list of friends, and alerts about other players."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.models import Privacy, User
from games.lobby import busy_hours, invitations, pairing
from games.lobby.drawing import draw
from games.models import Game
from kropki import Options
from kropki.clock import TimeControl
from notifications.models import Notification
from notifications.services import notify_many
from players import alerts
from players.models import Alerts
from realtime import presence
from realtime.models import LastVisit
from runtime import timestamps
from tests.support.diagrams import BLUE
from tests.support.friends import PRIVACY
from tests.support.matches import Match


def follow(owner, *others):
    for other in others:
        owner.relationships.create(other=other, kind="follows")


def inbox(user):
    return [str(each) for each in user.notifications.order_by("pk").unread()]


def arrive(*users):
    ids = [user.pk for user in users]
    presence.store([], ids)
    LastVisit.objects.filter(user__in=ids).update(changed_at=timezone.now() - timedelta(hours=1))
    notify_many(alerts.arrival_drafts(presence.store(ids)))


def test_every_page_lists_friends_with_the_online_first(client_of, member, other, staff, guest):
    banned, hidden = (User.objects.create(nick=nick) for nick in ("Adam", "Zofia"))
    follow(member, other, staff, guest, banned, hidden)
    User.objects.filter(pk=banned.pk).update(is_banned=True)
    Privacy.objects.create(user=hidden, hides_presence=True)
    presence.store([staff.pk, guest.pk, hidden.pk])
    for path in ("/rules/", "/nowhere/", Match(member, None).url):
        menu = client_of(member).get(path).text.partition("data-friends")[2].partition("</div>")[0]
        assert re.findall(r'(online)?" data-player="(.*?)"', menu) == [
            *(("online", "Sowa"), ("online", "*Józek")),
            *(("", "Bartek"), ("", "Zofia")),
        ]


def test_a_card_has_the_rating_the_public_game_and_what_the_viewer_may_do(
    client, client_of, member, other, guest
):
    other.ratings.create(variant="territory", value=1710, deviation=60, games=40)
    public = Match(other, guest)
    Match(other, None, is_private=True, now=public.now + 1)
    presence.store([other.pk])
    card = client_of(member).get("/players/Bartek/card/").text
    assert all(
        each in card for each in ("1710", public.url, ">Online<", ">Invite<", ">Write<", ">Follow<")
    )
    assert ">Write<" not in client_of(guest).get("/players/Bartek/card/").text
    told = client.get("/api/players/Bartek").json()
    assert (told["online"], told["playing"]) == (True, public.id)
    Privacy.objects.create(user=other, who_may_write="nobody", who_may_invite="nobody")
    card = client_of(member).get("/players/Bartek/card/").text
    assert [each in card for each in (">Invite<", ">Write<", ">Follow<")] == [False, False, True]


def test_a_profile_shows_the_last_visit_unless_it_is_hidden(client, client_of, other):
    assert f"Last visit: {timezone.now().day} " in client.get("/players/Bartek/").text
    presence.store([], [other.pk])
    assert "Last visit: just now" in client.get("/players/Bartek/").text
    client_of(other).post("/accounts/privacy/", PRIVACY | {"hides_presence": "on"})
    assert "Last visit" not in client.get("/players/Bartek/").text


def test_a_hidden_inviter_is_never_shown_to_be_away(member, other):
    Privacy.objects.create(user=other, hides_presence=True)
    for inviter in (member, other):
        invitations.invite(inviter, Options(), None)
    rows = draw({}, ["en"]).by_language["en"].rows["invitations"]
    assert {users: "away" in row for users, row in rows} == {(member.pk,): True, (other.pk,): False}


def test_only_someone_who_has_been_away_arrives(member):
    assert presence.store([member.pk]) == {member.pk}
    presence.store([], [member.pk])
    assert presence.store([member.pk]) == set()


def test_an_arrival_is_told_to_those_who_asked_once_a_day_while_it_is_true(member, other, staff):
    follow(member, other), follow(staff, other)
    Alerts.objects.create(user=member, of_arrivals=True)
    arrive(other)
    assert (inbox(member), inbox(staff)) == (["Bartek is online."], [])
    presence.store([], [other.pk])
    assert inbox(member) == []
    member.notifications.update(is_read=True, created_at=timezone.now() - timedelta(hours=23))
    arrive(other)
    assert inbox(member) == []
    member.notifications.update(created_at=timezone.now() - timedelta(hours=25))
    arrive(other)
    assert inbox(member) == ["Bartek is online."]
    Privacy.objects.create(user=other, hides_presence=True)
    assert inbox(member) == []


def test_arrivals_have_a_daily_limit_and_the_hidden_leave_no_trace(
    member, other, staff, guest, monkeypatch
):
    monkeypatch.setattr(alerts, "MAX_ARRIVALS_A_DAY", 1)
    follow(member, other, staff, guest)
    Alerts.objects.create(user=member, of_arrivals=True)
    Privacy.objects.create(user=other, hides_presence=True)
    arrive(other)
    assert not Notification.objects.exists()
    arrive(staff), arrive(guest)
    assert inbox(member) == ["Sowa is online."]


@pytest.mark.parametrize(
    ("hours", "inside"),
    [((17, 22), range(17, 22)), ((22, 2), [0, 1, 22, 23]), ((5, 5), range(24))],
)
def test_the_hours_may_span_midnight(hours, inside):
    chosen = Alerts(from_hour=hours[0], until_hour=hours[1])
    assert [*filter(chosen.includes_hour, range(24))] == [*inside]


def test_a_seek_is_told_within_the_hours_of_one_s_own_zone_and_once_an_hour(
    member, other, staff, guest, monkeypatch
):
    now = datetime(2031, 1, 6, 18, 30, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: now)
    blocker = User.objects.create(nick="Zofia")
    blocker.relationships.create(other=other, kind="blocks")
    User.objects.filter(pk=staff.pk).update(time_zone="Asia/Tokyo")
    everyone = member, other, staff, blocker
    for user in everyone:
        Alerts.objects.create(
            user=user, of_seeks=True, from_hour=18, until_hour=22, seeks_due_at=now
        )
    assert not alerts.has_seeks_to_tell_of()
    pairing.wait(other, ["territory-15"], timestamps.now_ms() + 60_000)

    def told():
        if alerts.has_seeks_to_tell_of():
            alerts.tell_of_seeks()
        return [user for user in everyone if inbox(user)]

    assert told() == [member]
    Notification.objects.update(is_read=True)
    now += timedelta(minutes=59)
    assert told() == []
    now += timedelta(minutes=1)
    assert told() == [member]
    pairing.stop_waiting(other)
    assert told() == []


def test_busy_hours_count_public_live_games_between_people_in_the_reader_s_zone(member, other):
    moment = (timezone.now() - timedelta(days=3)).replace(hour=23)

    def finished(at, red=other, **terms):
        match = Match(member, red, **terms).play("aa bb").won_by(BLUE)
        Game.objects.filter(pk=match.id).update(ended_at=at)

    assert busy_hours.week() is None
    finished(moment), finished(moment - timedelta(weeks=1)), finished(moment - timedelta(hours=2))
    uncounted = moment - timedelta(hours=5)
    finished(uncounted, None), finished(uncounted, is_private=True)
    finished(uncounted, control=TimeControl.correspondence(1))
    finished(uncounted, User.objects.create(nick="Kropla", is_bot=True))
    finished(uncounted - timedelta(weeks=5))
    busy_hours.count_games(), busy_hours.count_games()
    with timezone.override("Asia/Tokyo"):
        week = busy_hours.week()
    day = (moment.weekday() + 1) % 7
    assert (week.busiest_day, week.busiest_hour) == (day, 8)
    assert (week.levels[day][6:9], sum(map(sum, week.levels))) == ([2, 0, 4], 6)
