"""Games by correspondence: their clocks, invitations, vacations and list. Time is passed in."""

from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.correspondence import vacations
from games.lobby import invitations, pairing
from games.models import Game, Invitation, Seat, Seek
from games.play import presence
from kropki import Options, Variant
from kropki.clock import DAY_MS, TimeControl
from runtime import timestamps
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import START, Match, refused

NEW = "/invitations/new/"
HOUR_MS = DAY_MS // 24
CORRESPONDENCE = TimeControl.correspondence(3)


def after(game, milliseconds):
    game.now += milliseconds
    return game


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("days", [1, 2, 3, 5, 7, 14])
def test_any_rules_can_be_played_by_correspondence_and_rated(
    client_of, member, other, variant, days
):
    fields = {"clock": "days", "days": days, "variant": variant, "stakes": "rated", "minutes": "x"}
    link = client_of(member).post(NEW, fields).url
    assert "a move" in client_of(other).get(link).text
    client_of(other).post(link)
    game = Game.objects.get()
    assert (game.time_control, game.is_rated) == (TimeControl.correspondence(days), True)
    assert game.deadline == timestamps.from_datetime(game.started_at) + days * DAY_MS


@pytest.mark.parametrize(("address", "days"), [(NEW, "4"), (NEW, "0"), ("/computer/", "3")])
def test_other_days_and_the_computer_are_refused(client_of, member, address, days):
    fields = {"clock": "days"} | ({} if address == "/computer/" else {"days": days})
    assert "errorlist" in client_of(member).post(address, fields).text


def test_a_guest_invites_by_correspondence_only_on_territory_rules(client_of, guest):
    assert (
        client_of(guest).post(NEW, {"clock": "days", "variant": "no-territory"}).status_code == 403
    )
    assert client_of(guest).post(NEW, {"clock": "days"}).status_code == 302


def test_a_first_reply_on_day_two_finds_the_game_still_there(correspondence_game):
    game = after(correspondence_game(7), 6 * DAY_MS)
    assert game.sweep() == ""
    assert after(game.play("aa"), 2 * DAY_MS).sweep() == ""
    assert game.play("bb").game.deadline == game.now + 7 * DAY_MS


def test_every_move_has_the_same_time_and_none_is_saved_up(correspondence_game):
    game = correspondence_game().play("aa bb cc dd")
    assert after(game, 3 * DAY_MS).sweep() == ""
    assert after(game, 2000).sweep() == "W+T"


def test_a_game_that_one_side_never_played_is_aborted(correspondence_game):
    game = after(correspondence_game(is_rated=True).play("aa"), 4 * DAY_MS)
    game.sweep()
    assert (game.game.ending, game.game.affects_ratings) == ("aborted", False)


def test_nobody_is_absent_and_no_win_can_be_claimed(correspondence_game):
    game = correspondence_game().play("aa bb")
    assert presence.find_absence_changes([]) == ([], [])
    Seat.objects.update(away_since=START - DAY_MS)
    with refused("no-claim"):
        game.send(RED, "claim")


def test_after_stop_the_opponent_has_one_move_s_time_in_all(client, correspondence_game):
    game = correspondence_game(2, variant=NO_TERRITORY).play("aa ba")
    game.send(BLUE, "stop")
    after(after(game, DAY_MS).play("ee"), DAY_MS - 1000).play("ef")
    assert game.sweep() == ""
    assert after(game, 3000).sweep() == "0"
    assert "Time ran out after STOP" in client.get(game.url).text
    assert client.get(f"/api/games/{game.id}").json()["time_control"]["days"] == 2


def test_its_invitation_waits_two_weeks_in_a_list_of_its_own_through_other_games(
    client, client_of, member, other
):
    waiting = invitations.invite(member, Options(), CORRESPONDENCE)
    assert waiting.expires_at - timezone.now() > timedelta(days=13.9)
    live = invitations.invite(member, Options(), None)
    pairing.wait(member, ["territory-15"], timestamps.now_ms())
    invitations.accept(invitations.invite(member, Options(), CORRESPONDENCE).pk, other)
    assert (Invitation.objects.open().count(), Seek.objects.get().game) == (2, None)
    lobby = client.get("/").context["lobby"]
    assert (
        waiting.pk in lobby["correspondence_invitations"],
        waiting.pk in lobby["invitations"],
    ) == (
        True,
        False,
    )
    assert ("away" in lobby["correspondence_invitations"], "3 days" in lobby["games"]) == (
        False,
        False,
    )
    invitations.accept(live.pk, other)
    assert Invitation.objects.open().get() == waiting


def test_a_player_has_a_hundred_at_most_and_is_told_so(
    client_of, member, other, guest, correspondence_game
):
    sent, received = (
        invitations.invite(each, Options(), CORRESPONDENCE) for each in (member, guest)
    )
    games = [correspondence_game() for _ in range(100)]
    for client, address, fields, words in (
        (client_of(member), NEW, {"clock": "days"}, "You have reached the limit of 100"),
        (client_of(member), received.get_absolute_url(), {}, "You have reached the limit of 100"),
        (client_of(guest), sent.get_absolute_url(), {}, "That player has reached the limit of 100"),
    ):
        assert words in client.post(address, fields).text
    assert client_of(member).post(NEW).status_code == 302
    games[0].won_by(BLUE)
    assert invitations.accept(sent.pk, guest).days == 3


def test_my_games_come_by_who_waits_and_by_deadline(
    client_of, member, correspondence_game, django_assert_max_num_queries, monkeypatch
):
    theirs, late, soon, live = (
        correspondence_game(1).play("aa"),
        correspondence_game(7),
        correspondence_game(2).play("aa bb"),
        Match(None, member),
    )
    client = client_of(member)
    # As on a running server, where a job keeps it in memory.
    monkeypatch.setattr("kropki_site.site_name._known", "Kropki")
    with django_assert_max_num_queries(16):
        page = client.get("/games/mine/")
    shown = [[each.game.pk for each in page.context[part]] for part in ("waiting", "others")]
    assert shown == [[soon.id, late.id], [theirs.id, live.id]]
    assert page.text.count('class="thumbnail"') == 4
    assert "M1 1h0" in page.text
    assert client.get("/games/next/", {"after": soon.id}).url == late.url
    for game, dot in ((soon, "cc"), (late, "cc")):
        assert client.get("/games/next/").url == game.url
        game.play(dot)
    assert client.get("/games/next/").url == "/games/mine/"


def test_a_clock_that_is_paused_again_and_again_resumes_with_what_was_left(
    member, correspondence_game
):
    game = correspondence_game(5).play("aa bb")
    for _ in range(4):
        vacations.begin(member, 7, after(game, DAY_MS).now)
        assert after(game, 6 * DAY_MS).sweep() == ""
        vacations.end(member, game.now)
    assert game.game.deadline == game.now + DAY_MS
    with refused("no-vacation-left"):
        vacations.begin(member, 7, game.now)
    vacations.begin(member, 6, game.now)
    assert after(game, 7 * DAY_MS).sweep() == ""
    assert after(game, 2000).sweep() == "W+T"
    assert [vacations.days_left(member, game.now + days * DAY_MS) for days in (0, 365)] == [0, 30]


def test_a_clock_runs_for_exactly_the_time_outside_its_owner_s_vacations(
    member, other, correspondence_game
):
    for seed in range(6):
        random, game = Random(seed), correspondence_game(2, now=START + seed * 400 * DAY_MS)
        players, back_at, hours_used = {"blue": member, "red": other}, {"blue": 0, "red": 0}, 0
        dots = iter(f"{x}{y}" for x in "aceg" for y in "abcdefghi")
        while hours_used < 40 and game.game.seq < 30:
            colour = random.choice([*players])
            if random.random() < 0.2:
                game.play(next(dots))
                hours_used = 0
            elif back_at[colour] > game.now:
                vacations.end(players[colour], game.now)
                back_at[colour] = 0
            else:
                vacations.begin(players[colour], 1, game.now)
                back_at[colour] = game.now + DAY_MS
            to_move = game.game.to_move
            for _ in range(random.choice((1, 7))):
                hours_used += back_at[to_move] <= game.now
                game.now += HOUR_MS
            resumes = max(game.now, back_at[to_move])
            assert game.game.deadline == resumes + (48 - hours_used) * HOUR_MS
        game.won_by(BLUE)


def test_a_vacation_covers_new_games_and_takebacks_but_no_live_game_nor_a_lost_one(
    member, other, correspondence_game
):
    lost = correspondence_game(1, now=START - 2 * DAY_MS).play("aa bb")
    live = Match(member, other, control=TimeControl(60_000)).play("aa bb")
    vacations.begin(member, 10, START)
    with refused("on-vacation"):
        vacations.begin(member, 1, START)
    game = correspondence_game()
    assert game.events[0] | {"kind": "vacation", "until": START + 10 * DAY_MS} == game.events[0]
    game.play("aa")
    game.send(RED, "accept", offer=game.send(BLUE, "offer", kind="takeback").seq)
    assert game.game.deadline == START + 13 * DAY_MS
    assert (after(lost, 2 * DAY_MS).sweep(), live.game.deadline) == ("W+T", START + 60_000)


def test_the_opponent_sees_until_when(client_of, member, other, correspondence_game):
    correspondence_game(now=timestamps.now_ms())
    own = client_of(member)
    for days in ("31", "0", "x", ""):
        assert own.post("/vacation/", {"days": days}).status_code in (400, 409)
    assert "paused until" in own.post("/vacation/", {"days": "3"}, follow=True).text
    assert "On vacation until" in client_of(other).get("/games/mine/").text
    assert "Days left this year: 30" in own.post("/vacation/", {"end": ""}, follow=True).text
    assert "On vacation until" not in client_of(other).get("/games/mine/").text


def test_what_runs_every_second_reads_only_the_indexes_of_live_games():
    if connection.vendor != "sqlite":
        # With empty tables, PostgreSQL would use no index unless it must.
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
    with CaptureQueriesContext(connection) as queries:
        presence.find_absence_changes([])
    explain = "EXPLAIN QUERY PLAN" if connection.vendor == "sqlite" else "EXPLAIN"
    assert "seat_live" in str(
        connection.cursor().execute(f"{explain} {queries[0]['sql']}").fetchall()
    )
    assert "game_live" in Game.objects.live().against_computer().explain()
