"""Who has a place and a trophy, and who has none."""

import csv
import re
from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps

from accounts.models import DeletedAccount
from games.models import Game
from players.models import Sanction
from players.services import annulment, deletion, moderation
from tests.support.diagrams import RED
from tests.support.tournaments import player
from tournaments.formats.results import Result
from tournaments.models import Entry
from tournaments.services import organising, undoing


def places(tournament):
    return {str(each): each.place for each in tournament.stored.entries.all()}


def podium(client, tournament):
    return re.findall(r'class="medal">(\d)</span><a[^>]*>(\w+)', client.get(tournament.url).text)


def standings(client, tournament):
    rows = client.get(f"/api/tournaments/{tournament.id}").json()["standings"]
    return [(row["place"], row["nick"], row["status"]) for row in rows]


def next_round(tournament):
    return tournament.play_round().advance().advance(hours=1)


def remove(tournament, nick):
    organising.remove(
        tournament.id, tournament.organiser, tournament.entry(nick).pk, tournament.now
    )


def both_stay_away(tournament, nick):
    pairing = tournament.pairing_of(nick)
    pairing.game.seats.update(away_since=1)
    table = tournament.table(pairing)
    table.now += 130_000
    table.sweep()


@pytest.mark.parametrize(
    ("kind", "rounds"),
    [("swiss", 3), ("round-robin", 3), ("league", 3), ("knockout", 2), ("groups", 4)],
)
def test_a_leader_who_is_removed_in_the_last_round_has_no_place(tournament, client, kind, rounds):
    played = tournament(4, format=kind, rounds="3").start()
    for _ in range(rounds - 1):
        next_round(played)
    remove(played, "P1")
    assert places(played.play_out())["P1"] is None
    assert podium(client, played)[0] == ("1", "P2")
    assert standings(client, played)[-1] == (None, "P1", "removed")
    assert "Trophies" not in client.get("/players/P1/").text
    text = client.get(f"{played.url}standings.csv").content.decode("utf-8-sig")
    assert [row["place"] for row in csv.DictReader(StringIO(text))][::3] == ["1", ""]


def test_an_arena_s_leader_who_is_removed_has_no_place(tournament):
    arena = tournament(2, format="arena").start().advance("P1 P2").play_round()
    remove(arena, "P1")
    assert places(arena.advance(hours=2)) == {"P1": None, "P2": 1}


@pytest.mark.parametrize("has_left", [False, True])
def test_a_ban_before_the_end_takes_the_place(tournament, staff, has_left):
    played = next_round(next_round(tournament(4, format="swiss", rounds="3").start()))
    if has_left:
        played.withdraw("P1")
    played.win("P1")
    moderation.sanction(staff, player("P1"), Sanction.Kind.BAN)
    assert places(played.play_out()) == {"P1": None, "P2": 1, "P3": 2, "P4": 3}


def test_a_ban_after_the_end_is_shown(tournament, client, staff):
    played = tournament(2).start().play_out()
    moderation.sanction(staff, player("P1"), Sanction.Kind.BAN)
    assert standings(client, played)[0] == (1, "P1", "banned")


def test_whoever_was_banned_or_deleted_meanwhile_is_out_of_a_tournament_that_goes_on_again(
    tournament, staff
):
    played = next_round(tournament(4, format="swiss", rounds="2").start())
    played.play_round()
    organising.cancel(played.id, played.organiser, played.now)
    moderation.sanction(staff, player("P1"), Sanction.Kind.BAN)
    deletion.delete_account(player("P4"))
    undoing.restore(played.id, played.organiser, played.now)
    assert places(played.advance(hours=1))["P1"] is None
    assert played.stored.entries.get(user=None).status == "withdrawn"
    assert played.stored.state == "finished"


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
def test_annulling_a_cheater_s_games_moves_the_trophies_up_until_it_is_undone(
    tournament, client, staff, kind
):
    played = tournament(4, format=kind, rounds="3").start().play_out()
    before = standings(client, played)
    annulment.set_annulled(staff, player("P1"), is_annulled=True)
    assert podium(client, played)[0] == ("1", "P2")
    assert standings(client, played)[-1] == (None, "P1", "annulled")
    assert 'class="place-1"' in client.get("/players/P2/").text
    assert "Trophies" not in client.get("/players/P1/").text
    annulment.set_annulled(staff, player("P1"), is_annulled=False)
    assert standings(client, played) == before
    assert played.log()[-2:] == ["annulled", "not-annulled"]


def test_a_cheater_who_deleted_the_account_loses_the_place_too(tournament, staff):
    played = tournament(3).start().play_out()
    deletion.delete_account(player("P1"))
    annulment.set_annulled(staff, DeletedAccount.objects.get(), is_annulled=True)
    assert places(played) == {"(deleted account)": None, "P2": 1, "P3": 2}


def test_nobody_wins_a_semi_final_that_both_missed(tournament, client):
    played = tournament(4, format="knockout").start()
    played.win("P1")
    for _ in range(2):
        both_stay_away(played, "P2")
        played.advance().advance(hours=1)
    assert places(played) == {"P1": 1, "P4": 2, "P2": None, "P3": None}
    assert podium(client, played) == [("1", "P1"), ("2", "P4")]
    page = client.get(played.url).text
    assert re.findall(r'class="won"><a[^>]*>(\w+)', page) == ["P1", "P1"]
    assert "Players: 4" in page
    assert "Players: 4" in client.get("/tournaments/").text


def test_two_who_won_a_round_and_missed_the_next_share_a_place(tournament):
    played = next_round(tournament(8, format="knockout").start())
    played.win("P1")
    for _ in range(2):
        both_stay_away(played, "P2")
        played.advance().advance(hours=1)
    assert [places(played)[nick] for nick in ("P1", "P2", "P3", "P4")] == [1, 2, 2, 2]


@pytest.mark.parametrize("how", ["deletes the account", "resigns", "is banned"])
def test_a_game_that_ends_before_both_have_moved_is_a_forfeit_and_no_trophy(
    tournament, client, staff, how
):
    played = tournament(2, stakes="rated").start()
    [pairing] = played.undecided()
    # The opponent has yet to reach the table, and is not late.
    pairing.game.seats.update(away_since=1)
    if how == "resigns":
        played.table(pairing).send(RED, "resign")
    elif how == "is banned":
        moderation.sanction(staff, player("P2"), Sanction.Kind.BAN)
    else:
        deletion.delete_account(player("P2"))
    assert played.advance().stored.pairings.get().result == "+/-"
    assert (played.stored.state, played.entry("P1").place) == ("finished", None)
    assert not player("P1").ratings.filter(games__gt=0)
    assert "Trophies" not in client.get("/players/P1/").text


def test_places_that_were_given_stand_when_the_table_would_now_order_them_otherwise(
    tournament, client
):
    played = tournament(4, format="swiss", rounds="2").start().play_out()
    given = {"P1": 1, "P3": 2, "P2": 3, "P4": 4}
    for nick, place in given.items():
        played.stored.entries.filter(user__nick=nick).update(place=place)
    assert {nick: place for place, nick, _ in standings(client, played)} == given


def test_an_upgrade_takes_unearned_places_away_and_closes_the_gaps(tournament, staff):
    removed, banned, banned_later, unplayed, ruled = (
        tournament(players).start().play_out() for players in (4, 3, 3, 2, 2)
    )
    Entry.objects.filter(pk=removed.entry("P1").pk).update(status="removed")
    Entry.objects.filter(pk=removed.entry("P3").pk).update(place=2)
    for each in (banned, banned_later):
        Entry.objects.filter(pk=each.entry("P1").pk).update(status="withdrawn")
    moderation.sanction(staff, player("P1"), Sanction.Kind.BAN)
    Sanction.objects.update(made_at=banned.stored.ended_at)
    banned_later.organiser.organised.filter(pk=banned_later.id).update(
        ended_at=banned_later.stored.created_at
    )
    organising.correct(
        ruled.id, ruled.organiser, ruled.stored.pairings.get().pk, Result.RED, ruled.now
    )
    Game.objects.filter(tournament_id__in=(unplayed.id, ruled.id)).update(is_unplayed=True)

    import_module("tournaments.migrations.0004_earned_places").put_right(apps, None)
    assert places(removed) == {"P1": None, "P2": 1, "P3": 1, "P4": 3}
    assert places(banned) == {"P1": None, "P2": 1, "P3": 2}
    assert places(banned_later) == {"P1": 1, "P2": 2, "P3": 3}
    assert places(unplayed) == {"P1": None, "P2": None}
    assert unplayed.stored.pairings.get().result == "+/-"
    assert places(ruled) == {"P1": 2, "P2": 1}


@pytest.mark.parametrize(("clock", "players"), [("increment", 4), ("days", 6)])
def test_a_double_round_robin_gives_nobody_one_colour_three_times_in_a_row(
    tournament, clock, players
):
    played = tournament(players, is_double="on", clock=clock).start()
    # By correspondence, all rounds are drawn at the start.
    if clock != "days":
        played.play_out()
    games = list(played.stored.pairings.order_by("round").values_list("blue", "red"))
    assert len(set(games)) == players * (players - 1)
    for entry in played.stored.entries.all():
        colours = "".join("br"[game.index(entry.pk)] for game in games if entry.pk in game)
        assert not re.search("bbb|rrr", colours)
