"""A league's next season: who starts in which division."""

import re
from copy import copy
from datetime import timedelta

import pytest
from django.db.models import Q

from tests.support.matches import refused
from tests.support.tournaments import player
from tournaments.formats.results import Result
from tournaments.services import organising


@pytest.fixture
def last(tournament):
    """P1 to P3 played in the first division and P4 to P6 in the second, and finished so."""
    return tournament(6, format="league", division_size="3").start().play_out()


def season_after(last):
    season = copy(last)
    season.id = organising.next_season(last.id, last.organiser).pk
    season.url = f"/tournaments/{season.id}/"
    return season


def divisions(season):
    entries = season.start().stored.entries.order_by("user__nick")
    groups = sorted({each.group for each in entries})
    return [" ".join(str(each) for each in entries if each.group == group) for group in groups]


def shown(client, url):
    lists = re.findall(r'<ol class="entrants">(.*?)</ol>', client.get(url).text, re.DOTALL)
    return [" ".join(sorted(re.findall(r">(P\d+)</a>", each))) for each in lists]


@pytest.mark.parametrize(
    ("joining", "leaving", "expected"),
    [
        ("P7", "", ["P1 P2 P4", "P3 P5 P6 P7"]),
        ("P7 P8", "", ["P1 P2 P4", "P3 P5 P6", "P7 P8"]),
        ("", "P1", ["P2 P4", "P3 P5 P6"]),
        ("P7", "P1 P2", ["P3 P4", "P5 P6 P7"]),
        ("P4", "P4", ["P1 P2 P4", "P3 P5 P6"]),
    ],
)
def test_a_place_that_was_earned_is_kept_whoever_joins_or_leaves(
    last, client, joining, leaving, expected
):
    season = season_after(last)
    for nick in leaving.split():
        season.withdraw(nick)
    for nick in joining.split():
        season.join(nick)
    before = shown(client, season.url)
    assert divisions(season) == expected
    assert before == expected


def test_whoever_left_during_the_season_is_the_one_to_go_down(tournament):
    last = tournament(8, format="league", division_size="4").start()
    last.withdraw("P1")
    assert divisions(season_after(last.play_out())) == ["P2 P3 P4 P5", "P6 P7 P8"]


def test_the_next_season_follows_a_correction_until_it_starts(last, client):
    season, one, other = season_after(last), last.entry("P4"), last.entry("P5")
    game = last.stored.pairings.get(Q(blue=one, red=other) | Q(blue=other, red=one))

    def give_to(entry):
        result = Result.BLUE if game.blue == entry else Result.RED
        organising.correct(last.id, last.organiser, game.pk, result, last.now)

    shown(client, season.url)
    give_to(other)
    before = shown(client, season.url)
    assert divisions(season) == before == ["P1 P2 P5", "P3 P4 P6"]
    give_to(one)
    assert season.entry("P5").group == 0


def test_the_organiser_sees_the_divisions_and_moves_a_player(last, client_of, member):
    season, organiser = season_after(last), client_of(member)
    url = f"{season.url}manage/"

    def move(nick, division, client=organiser):
        fields = {"action": "division", "entry": season.entry(nick).pk, "division": division}
        return client.post(url, fields)

    assert shown(organiser, url) == ["P1 P2 P4", "P3 P5 P6"]
    move("P6", 1)
    move("P1", 2)
    assert shown(organiser, url) == ["P2 P4 P6", "P1 P3 P5"]
    move("P1", "")
    assert "A division needs from 2 to 30 players." in move("P2", 3).text
    assert move("P5", 1, client_of(player("P5"))).status_code == 403
    assert "Moved to division 1: P6." in organiser.get(season.url).text
    assert divisions(season) == ["P1 P2 P4 P6", "P3 P5"]
    assert "only before" in move("P5", 1).text


def test_the_next_season_waits_while_the_last_one_is_running_again(tournament, member):
    league = tournament(4, format="league", division_size=2).start().play_out()
    following = copy(league)
    following.id = organising.next_season(league.id, member).pk
    organising.move_deadline(following.id, member, league.now + timedelta(hours=1), league.now)
    league.manage("replay", pairing=league.stored.pairings.get(blue__group=1).pk)
    with refused("season-not-over"):
        following.start()
    assert following.advance(hours=2).stored.state == "open"
    league.advance().win("P4")
    league.advance().advance(hours=1)
    assert following.advance().entry("P4").group == 0
