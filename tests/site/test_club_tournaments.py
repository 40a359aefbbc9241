"""A club's own tournaments, team matches, and the ranking of clubs."""

from datetime import timedelta

import pytest
from django.utils import timezone

from clubs.services import closing
from tests.support.clubs import make_club
from tests.support.tournaments import (
    Cup,
    PaperCup,
    TeamMatch,
    events_shown,
    leave,
    notifications_of,
    player,
)
from tournaments.forms import TournamentForm
from tournaments.models import Tournament


@pytest.fixture
def club(member):
    return make_club(member, *map(player, ("P1", "P2", "P3")))


@pytest.fixture
def rival(other):
    return make_club(other, *map(player, ("P4", "P5")), name="Rywale")


def test_only_a_leader_creates_a_clubs_tournament_and_every_leader_organises_it(
    club, member, client_of
):
    address = f"/tournaments/new/?club={club.pk}"
    assert client_of(player("P1")).post(address, {"name": "Cup"}).status_code == 403
    client_of(member).post(address, {"name": "Cup"})
    club.memberships.filter(user__nick="P1").update(role="leader")
    leave(club, member)
    assert Tournament.objects.get().organiser_ids() == {player("P1").pk}


def test_one_for_members_admits_no_other_and_loses_those_who_leave_the_club(club, member):
    cup = Cup(member, 3, club=club.pk, club_only="on", format="swiss", pace="appointment")
    assert cup.post("join/", player("Stranger")).status_code == 403
    cup.start()
    leave(club, player("P1"))
    assert cup.entry("P1").status == "withdrawn"
    assert cup.post("join/", player("P1")).status_code == 403
    assert cup.manage("reinstate", entry=cup.entry("P1").pk).status_code == 409


def test_a_deleted_club_leaves_its_tournaments_to_its_leaders_and_opens_none(club, member):
    running = Cup(member, 2, club=club.pk, club_only="on", format="arena").start()
    coming = Cup(member, 2, club=club.pk, club_only="on")
    closing.delete(club.pk, member)
    assert running.stored.is_organised_by(member)
    assert running.post("join/", player("Stranger")).status_code == 403
    assert (coming.stored.state, coming.stored.can_be_restored) == ("cancelled", False)


def test_a_leader_repeats_one_weekly_until_the_club_closes(club, member, other):
    starts_at = timezone.now() + timedelta(hours=1)
    cup = Cup(member, 2, club=club.pk, weekly="on", starts_at=starts_at.isoformat())
    assert cup.post("weekly/", other, stop="").status_code == 403
    following = cup.advance(hours=2).stored.next
    assert (following.club, following.starts_at) == (club, starts_at + timedelta(weeks=1))
    club.closed_at, cup.id = cup.now, following.pk
    club.save()
    cup.advance(weeks=1)
    assert Tournament.objects.count() == 2


@pytest.mark.parametrize(
    "fields",
    [
        {"format": "swiss", "rounds": "9", "clock": "delay", "minutes": "1.5", "seconds": "7"},
        {"format": "league", "division_size": "6", "clock": "days", "days": "7", "team_size": "3"},
        {"pace": "paper", "size": "39x32", "start": "cross", "private": "on", "club_only": "on"},
    ],
)
def test_a_copy_has_the_terms_of_its_original(club, member, other, client_of, fields):
    cup = Cup(member, 2, club=club.pk, **fields)
    before, address = Tournament.objects.values().get(), f"/tournaments/new/?copy={cup.id}"
    cup.start()
    assert client_of(other).get(address).status_code == 403
    form = client_of(member).get(address).context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    client_of(member).post(address, shown)
    copy = Tournament.objects.exclude(pk=cup.id).values().get()
    assert {name for name in copy if copy[name] != before[name]} == {"id", "created_at"}


def test_a_clubs_page_shows_each_reader_what_they_may_see(club, rival, member, other):
    public, private = (Cup(member, 0, club=club.pk, private=each) for each in ("", "on"))
    challenge = TeamMatch(member, club, rival)
    assert events_shown(club, None) == {public.id}
    assert events_shown(club, player("P1")) == {public.id, private.id, challenge.id}
    assert events_shown(rival, other) == {challenge.id}


def test_a_challenge_is_answered_only_by_the_other_clubs_leaders(club, rival, member, other):
    match = TeamMatch(member, club, rival)
    assert notifications_of(other.nick) == ["challenged"]
    assert not match.stored.is_organised_by(other)
    assert match.post("join/", player("P4")).status_code == 403
    assert match.post("start/").status_code == 409
    for user in (member, player("P4")):
        assert match.post("challenge/", user, answer="accept").status_code == 403
    match.post("challenge/", other, answer="decline")
    assert notifications_of(member.nick) == ["challenge-declined"]
    assert notifications_of(other.nick) == []
    assert match.post("challenge/", other, answer="accept").status_code == 409


def test_the_other_club_is_named_or_linked_and_is_never_ones_own(club, rival):
    def errors(typed):
        fields = {"name": "M", "format": "team-match", "club": club.pk, "rival": typed}
        return [*TournamentForm(fields).errors]

    assert errors("rywale") == errors(f"https://example.org/clubs/{rival.pk}/") == []
    assert errors(club.name) == errors("Nobody") == ["rival"]


@pytest.mark.parametrize("terms", [{}, {"clock": "days"}])
def test_a_match_goes_board_by_board_to_a_score(club, rival, member, other, client, terms):
    match = TeamMatch(member, club, rival, is_double="on", **terms).accept(other)
    match.field(member, "P1", "P2", "P3")
    for nick in ("P4", "P5"):
        match.join(nick)
    match.post("lineup/", action="move", entries=match.entry("P3").pk, board=1)
    told = match.start().play_out().told()
    games = [(each["table"], each["blue"], each["red"]) for each in told["pairings"]]
    assert games == [(1, "P3", "P4"), (2, "P5", "P1"), (1, "P4", "P3"), (2, "P1", "P5")]
    assert [(each["name"], each["points"], each["place"]) for each in told["teams"]] == [
        (club.name, 4, 1),
        ("Rywale", 0, 2),
    ]
    assert "Reserves: P2" in client.get(match.url).text
    assert match.url not in client.get(player("P1").get_absolute_url()).text


def test_each_side_picks_only_its_own_team(club, rival, member, other):
    match = TeamMatch(member, club, rival).accept(other)
    match.field(member, "P1", "P4")
    assert [str(each) for each in match.stored.entries.all()] == ["P1"]
    assert notifications_of("P1") == ["entered"]
    assert match.post("start/").status_code == 409
    assert match.manage("remove", other, entry=match.entry("P1").pk).status_code == 403
    match.post("lineup/", other, action="withdraw", entries=match.entry("P1").pk)
    rival.memberships.create(user=player("P2"))
    assert match.post("join/", player("P2")).status_code == 409
    match.post("join/", player("P2"), club=rival.pk)
    assert [each["players"] for each in match.told()["teams"]] == [["P1"], ["P2"]]
    leave(rival, player("P2"))
    assert match.stored.entries.count() == 1


def test_a_match_on_paper_takes_each_leaders_typed_names(club, rival, member, other):
    match = PaperCup(member, "Ala Bartek", club=club.pk, format="team-match", rival=rival.pk)
    match.post("challenge/", other, answer="accept")
    match.add("Celina", "Darek", by=other)
    assert match.start().tables() == ["Ala – Celina", "Darek – Bartek"]
    assert "2 : 0" in match.play_out().page_for("Reader", f"{match.url}print/standings/")


def test_clubs_are_ranked_by_their_best_players(club, rival, member, client):
    cup = PaperCup(member, team_size="2")
    for nick, own in ("P1", club), ("P2", club), ("P4", None):
        cup.post("join/", player(nick), club=own.pk if own else "")
    assert cup.post("play-for/", player("P4"), club=club.pk).status_code == 409
    cup.post("play-for/", player("P4"), club=rival.pk)
    cup.add("Ala", team="rywale")
    cup.add("Bartek", team="Szkoła 5")
    teams = cup.start().play_out().told()["teams"]
    assert [(each["name"], each["club"], each["points"]) for each in teams] == [
        ("Rywale", rival.pk, 4),
        ("Szkoła 5", None, 3),
        (club.name, club.pk, 3),
    ]
    assert cup.post("play-for/", player("P1")).status_code == 409
    for page in ("", "print/standings/", "standings.csv", "teams.csv"):
        assert "Szkoła 5" in client.get(cup.url + page).text
