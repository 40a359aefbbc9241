"""Takebacks, gifts of time, aborting, claiming and rematches."""

import pytest

from games.models import Game, Invitation
from games.play import presence, state_cache
from games.play.state import State
from kropki.clock import TimeControl
from realtime.visitors import Visitor
from tests.support.diagrams import BLUE, NO_TERRITORY, OLD_STANDARD, RED
from tests.support.matches import Match, refused

CLOCK = TimeControl(300_000, increment=10_000)
# After ten moves, Blue's eleventh may be anywhere, and Red's twelfth on cd captures.
TEN_MOVES = "cc cb ii bc hi dc gi aa fi ab"


def take_back(game, asker):
    game.send(asker.opponent, "accept", offer=game.send(asker, "offer", kind="takeback").seq)


def clocks(game):
    return {side: game.events[-1]["clock"][side] for side in ("blue", "red", "running")}


def test_a_request_that_crosses_a_move_lapses(match):
    game = match(OLD_STANDARD).play(f"{TEN_MOVES} ei")
    asked = game.send(BLUE, "offer", kind="takeback", position=11)
    assert game.events[asked.seq - 1]["move"] == 11
    game.play("cd")
    with refused("offer-gone"):
        game.send(RED, "accept", offer=asked.seq)
    with refused("stale-position"):
        game.send(BLUE, "offer", kind="takeback", position=11)


def test_a_takeback_undoes_the_reply_s_capture_once_and_restores_both_clocks(match):
    game = match(OLD_STANDARD, CLOCK).play(TEN_MOVES)
    before = clocks(game)
    game.now += 7000
    game.play("ei").send(RED, "give-time")
    game.now += 31_000
    assert game.play("cd").game.red_score == 1
    asked = game.send(BLUE, "offer", kind="takeback")
    assert game.events[asked.seq - 1]["move"] == 11
    game.send(RED, "accept", offer=asked.seq)
    with refused("offer-gone"):
        game.send(RED, "accept", offer=asked.seq)
    assert (game.game.moves, game.game.red_score, game.game.to_move) == (10, 0, "blue")
    assert clocks(game) == before | {"blue": before["blue"] + 15_000}
    assert game.game.deadline == game.now + before["blue"] + 15_000


@pytest.mark.parametrize(
    ("moves", "score"),
    [
        ("cb ii bc hi dc gi cd cc", (1, 0)),
        ("ca cb bb db ac cd bd dd ce bc de ec ed ii fc hi eb gi da", (6, 0)),
    ],
    ids=["a dot lost in a pool", "a capture round an empty pool"],
)
def test_after_a_takeback_pools_behave_as_before(
    match, moves, score, django_capture_on_commit_callbacks
):
    *earlier, last = moves.split()
    with django_capture_on_commit_callbacks(execute=True):
        game = match(OLD_STANDARD).play(" ".join(earlier))
    before, cached = state_cache.state_of(game.game).position, state_cache.state_of(game.game)
    first = game.play(last).events[-1]
    assert (game.game.blue_score, game.game.red_score) == score
    take_back(game, before.to_move)
    # Another worker's cache, which has seen none of this, comes to the same position.
    assert cached.seq < game.game.seq
    assert state_cache.state_of(game.game).position == before
    assert State.at_start(game.game).after(game.events).position == before
    assert game.play(last).events[-1]["realms"] == first["realms"]


def test_a_takeback_of_the_first_move_stops_the_clocks(match):
    game = match(control=CLOCK)
    with refused("nothing-to-take-back"):
        game.send(BLUE, "offer", kind="takeback")
    take_back(game.play("aa"), BLUE)
    assert clocks(game) == {"blue": 300_000, "red": 300_000, "running": None}
    game.now += 125_000
    assert game.sweep() == "Void"


def test_a_gift_goes_to_the_opponent_and_moves_the_deadline(match):
    game = match(control=CLOCK).play("aa")
    deadline = game.game.deadline
    game.send(BLUE, "give-time")
    assert (clocks(game)["red"], game.game.deadline) == (315_000, deadline + 15_000)
    with refused("no-clock"):
        match().send(BLUE, "give-time")


def test_either_player_may_abort_until_both_have_moved(match):
    game = match().play("aa")
    game.send(BLUE, "abort")
    assert game.game.result == "Void"
    with refused("too-late-to-abort"):
        match().play("aa bb").send(RED, "abort")


def pass_time(game, seconds, *present):
    for _ in range(seconds // 4):
        game.now += 4000
        visitors = [Visitor(1, presence.room_of(game.id), each) for each in present]
        changes = presence.find_absence_changes(visitors)
        presence.store_absences(changes, game.now)


def test_the_win_can_be_claimed_after_two_unbroken_minutes(match):
    game = match(control=CLOCK).play("aa bb cc")
    pass_time(game, 100, BLUE)
    pass_time(game, 4, BLUE, RED)
    pass_time(game, 120, BLUE)
    with refused("opponent-not-gone"):
        game.send(BLUE, "claim")
    pass_time(game, 4, BLUE)
    with refused("opponent-not-gone"):
        game.send(RED, "claim")
    game.send(BLUE, "claim")
    assert (game.game.result, game.game.ending) == ("B+F", "absence")


def test_a_game_with_no_clock_cannot_be_claimed(match):
    game = match().play("aa bb cc")
    pass_time(game, 128, BLUE)
    with refused("no-clock"):
        game.send(BLUE, "claim")


def test_a_leader_who_presses_stop_and_leaves_still_wins(match):
    game = match(NO_TERRITORY, CLOCK).play("ba bb ab ii cb hi bc gi ca fi ac ei")
    game.send(BLUE, "stop")
    pass_time(game, 180, RED)
    for kind, fields in [("claim", {}), ("abort", {}), ("offer", {"kind": "takeback"})]:
        with refused("after-stop"):
            game.send(RED, kind, **fields)
    assert game.sweep() == ""
    pass_time(game, 64, RED)
    assert (game.sweep(), game.game.ending) == ("B+1", "stop-expired")


def test_a_rematch_swaps_colours_and_keeps_the_terms(client_of, member, other):
    fields = {"colour": "blue", "start": "cross", "size": "11", "stakes": "rated", "private": "on"}
    first = client_of(other).post(client_of(member).post("/invitations/new/", fields).url).url
    assert client_of(member).post(f"{first}rematch/").status_code == 409
    Game.objects.update(deadline=None, ended_at="2026-01-01T00:00Z", ending="time")
    asked = client_of(member).post(f"{first}rematch/").url
    assert client_of(member).post(f"{first}rematch/").url == asked
    second = client_of(other).post(f"{first}rematch/").url
    assert client_of(member).post(f"{first}rematch/").url == second
    game = Game.objects.running().get()
    assert [seat.user for seat in game.sides] == [other, member]
    assert (game.width, len(game.set_up.blue), game.is_rated, game.is_private) == (
        11,
        2,
        True,
        True,
    )


def test_a_guest_may_accept_a_rematch_on_any_rules_but_not_ask(client_of, member, guest, match):
    rematch = f"{match(NO_TERRITORY).won_by(BLUE).url}rematch/"
    response = client_of(guest).post(rematch)
    assert (response.status_code, Invitation.objects.count()) == (403, 0)
    assert "Guests can invite only on territory rules" in response.text
    client_of(member).post(rematch)
    assert client_of(guest).post(rematch).url == Game.objects.running().get().get_absolute_url()


def test_a_private_invitation_does_not_give_its_game_away(client, client_of, member, other):
    link = client_of(member).post("/invitations/new/", {"private": "on"}).url
    game = client_of(other).post(link).url
    assert game not in client.get(link).text + client.post(link).text


def test_a_declined_rematch_can_be_asked_only_by_the_other_side(client_of, match):
    game = match().won_by(BLUE)
    asker, decliner = (client_of(seat.user) for seat in game.game.sides)
    decliner.post(asker.post(f"{game.url}rematch/").url + "decline/")
    assert "has declined a rematch" in asker.post(f"{game.url}rematch/").text
    decliner.post(f"{game.url}rematch/")
    assert asker.post(f"{game.url}rematch/").url == Game.objects.running().get().get_absolute_url()


def test_an_aborted_game_is_not_shown_as_rated(client, member, other):
    game = Match(member, other, is_rated=True)
    assert "· rated" in client.get(game.url).text
    game.send(BLUE, "abort")
    assert "· rated" not in client.get(game.url).text
    assert client.get(f"/api/games/{game.id}").json()["rated"] is False


def test_signing_up_from_a_table_leads_back_to_it(client_of, guest, match):
    game = match()
    assert f'"/accounts/signup/?next={game.url}"' in client_of(guest).get(game.url).text
