import pytest

from games.play import state_cache
from games.play.commands import OfferKind
from games.play.state import State
from kropki.clock import TimeControl
from kropki.position import Position
from tests.support.diagrams import BLUE, NO_TERRITORY, OLD_STANDARD, RED
from tests.support.matches import START, refused

BLUE_TAKES_ONE = "cb cc bc gg dc gh cd"
ONE_MINUTE = TimeControl(60_000)
DAY = 24 * 3600 * 1000


def test_a_full_board_ends_the_game_with_the_move_that_fills_it(match):
    game = match(width=5, height=5).play(" ".join(x + y for x in "abcde" for y in "abcde"))
    *_, move, end = game.events
    assert (move["kind"], end["ending"], end["result"]) == ("move", "full-board", "0")
    assert {seat.ended_at for seat in game.game.sides} == {game.game.ended_at} != {None}
    with refused("game-over"):
        game.send(RED, "resign")


def test_an_instant_win(match):
    game = match(OLD_STANDARD, instant_win=1).play(BLUE_TAKES_ONE).game
    assert (game.result, game.ending, game.winner, game.moves) == ("B+1", "instant-win", "blue", 7)


def test_an_offer_does_not_make_a_move_stale(match):
    game = match()
    game.send(RED, "offer", kind=OfferKind.DRAW)
    assert game.send(BLUE, "move", position=0, move="aa").seq == 2


def test_a_draw_offer_outlasts_its_maker_s_move_but_not_the_reply(match):
    game = match()
    offer = game.send(BLUE, "offer", kind=OfferKind.DRAW).seq
    assert game.play("aa").events[-1]["offer"] == {"seq": offer, "kind": "draw", "colour": "blue"}
    game.play("bb")
    with refused("offer-gone"):
        game.send(RED, "accept", offer=offer)


def test_a_count_is_only_for_the_position_that_was_shown(match):
    game = match()
    offer = game.send(BLUE, "offer", kind=OfferKind.COUNT).seq
    game.play("aa")
    with refused("offer-gone"):
        game.send(RED, "accept", offer=offer)
    with refused("stale-position"):
        game.send(RED, "offer", kind=OfferKind.COUNT, position=0)


def test_an_offer_needs_the_other_player(match):
    game = match()
    offer = game.send(BLUE, "offer", kind=OfferKind.DRAW).seq
    with refused("own-offer"):
        game.send(BLUE, "accept", offer=offer)
    with refused("offer-pending"):
        game.send(BLUE, "offer", kind=OfferKind.DRAW)
    game.send(RED, "offer", kind=OfferKind.DRAW)
    assert (game.game.result, game.game.ending) == ("0", "agreed-draw")


def test_each_declined_offer_doubles_the_wait_for_the_next(match):
    game, points = match(), (x + y for x in "acegi" for y in "acegi")
    for wait in (1, 2, 4, 8):
        game.send(RED, "decline", offer=game.send(BLUE, "offer", kind=OfferKind.DRAW).seq)
        for _ in range(wait):
            with refused("too-many-offers"):
                game.send(BLUE, "offer", kind=OfferKind.DRAW)
            game.play(next(points))
    game.send(BLUE, "offer", kind=OfferKind.DRAW)
    assert game.events[-1]["offer"]["kind"] == "draw"


def test_withdrawing_is_no_way_round_the_limit_on_offers(match):
    game = match()
    for _ in range(3):
        game.send(BLUE, "decline", offer=game.send(BLUE, "offer", kind=OfferKind.DRAW).seq)
    assert game.events[-1]["kind"] == "withdrawal"
    with refused("too-many-offers"):
        game.send(BLUE, "offer", kind=OfferKind.DRAW)


@pytest.mark.parametrize(
    ("variant", "kind"),
    [(NO_TERRITORY, "count"), (NO_TERRITORY, "end"), (OLD_STANDARD, "count")],
)
def test_each_rule_set_has_its_own_way_to_end(match, variant, kind):
    with refused("offer-not-in-rules"):
        match(variant).send(BLUE, "offer", kind=OfferKind(kind))


def test_a_game_with_no_first_move_is_aborted_after_two_minutes(match):
    game = match(control=ONE_MINUTE)
    game.now += 120_000
    assert game.sweep() == ""
    game.now += 2000
    assert (game.sweep(), game.game.winner) == ("Void", "")


def test_a_game_with_no_clock_waits_thirty_days(match):
    game = match().play("aa ii ab")
    game.now += 30 * DAY
    assert game.sweep() == ""
    game.now += 2000
    assert game.sweep() == "B+F"


def test_the_sweeper_waits_for_a_move_that_lag_would_excuse(match):
    game = match(control=ONE_MINUTE).play("aa")
    game.now += 61_400
    assert game.sweep() == ""
    game.now -= 400
    with refused("time-is-up"):
        game.play("bb", lag=999)
    assert game.play("bb", lag=5000).events[-1]["clock"]["red"] == 0


def test_once_the_sweeper_has_judged_a_queued_move_is_refused(match):
    game = match(control=ONE_MINUTE).play("aa ii ab")
    game.now += 61_501
    assert game.sweep() == "B+T"
    game.now = START + 60_000
    with refused("game-over"):
        game.send(RED, "move", position=3, move="bb")


@pytest.mark.parametrize("control", [None, TimeControl(1000, increment=30_000)])
def test_after_stop_four_minutes_pass_and_the_score_decides(match, control):
    game = match(NO_TERRITORY, control).play(f"{BLUE_TAKES_ONE} gi")
    game.send(RED, "stop")
    game.now += 239_000
    assert game.play("ia ib").sweep() == ""
    game.now += 3000
    assert (game.sweep(), game.game.ending) == ("B+1", "stop-expired")


def test_a_game_is_rebuilt_from_its_events_without_asking_the_rules(
    match, monkeypatch, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        game = match(NO_TERRITORY, TimeControl(60_000, delay=7000)).play(f"{BLUE_TAKES_ONE} ee")
        game.send(RED, "stop")
        game.send(BLUE, "offer", kind=OfferKind.DRAW)
    monkeypatch.delattr(Position, "judge_move")
    monkeypatch.delattr(Position, "judge_stop")
    assert State.at_start(game.game).after(game.events) == state_cache.state_of(game.game)
