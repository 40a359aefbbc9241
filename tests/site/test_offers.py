"""What one offer does to another, and what the preview of STOP foretells."""

import pytest

from games.play.commands import Preview
from games.play.previews import preview
from tests.support.diagrams import BLUE, NO_TERRITORY, OLD_STANDARD, RED
from tests.support.matches import refused

STOP = Preview(id="1", kind="stop")


def test_an_offer_replaces_the_opponent_s_only_knowingly(match):
    game = match(OLD_STANDARD).play("aa bb cc")
    draw = game.send(RED, "offer", kind="draw").seq
    with refused("offer-crossed"):
        game.send(BLUE, "offer", kind="takeback", replaces=0)
    game.send(BLUE, "offer", kind="takeback", replaces=draw)
    assert game.events[-1]["offer"]["kind"] == "takeback"


def test_an_offer_that_names_none_replaces_none_of_the_opponent_s(match):
    game = match(OLD_STANDARD).play("aa bb cc")
    game.send(RED, "offer", kind="draw")
    with refused("offer-crossed"):
        game.send(BLUE, "offer", kind="end")


def test_two_offers_of_a_draw_that_cross_still_agree(match):
    game = match(OLD_STANDARD).play("aa bb cc")
    game.send(RED, "offer", kind="draw", replaces=0)
    game.send(BLUE, "offer", kind="draw", replaces=0)
    assert game.events[-1]["ending"] == "agreed-draw"


@pytest.mark.parametrize(("stopper", "cost", "lead"), [(BLUE, 5, -4), (RED, 1, 2)])
def test_the_preview_of_stop_gives_the_swing_and_then_the_end(match, stopper, cost, lead):
    game = match(NO_TERRITORY).play("cb cc bc gg dc ii cd ai")
    first = preview(game.game.pk, stopper, STOP)
    assert (first["cost"], first["end"]) == (cost, None)
    game.send(stopper, "stop")
    score = game.events[-1]["score"]
    assert score["blue"] - score["red"] == lead

    foretold = preview(game.game.pk, stopper.opponent, STOP)["end"]
    game.send(stopper.opponent, "stop")
    end = game.events[-1]
    assert foretold == {field: end[field] for field in ("ending", "winner", "margin")}
