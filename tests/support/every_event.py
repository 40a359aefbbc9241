"""Games that between them have an event of every kind, with fixed times."""

from kropki.clock import TimeControl
from tests.support.diagrams import BLUE, NO_TERRITORY, RED
from tests.support.matches import Match, beat


def play_every_kind(blue, red):
    counted = Match(blue, red, control=TimeControl(60_000, 5000), is_rated=True)
    counted.play("ba bb ab ee cb hh")
    counted.now += 1500
    counted.send(RED, "give-time")
    counted.send(RED, "decline", offer=counted.send(BLUE, "offer", kind="draw").seq)
    counted.send(RED, "decline", offer=counted.send(RED, "offer", kind="draw").seq)
    counted.send(BLUE, "accept", offer=counted.send(RED, "offer", kind="takeback").seq)
    beat("before", counted.now)
    counted.now += 30_000
    beat("after", counted.now)
    counted.play("gg bc.bacbbcabba")
    counted.send(BLUE, "accept", offer=counted.send(RED, "offer", kind="count").seq)
    stopped = Match(blue, red, NO_TERRITORY).play("aa ee")
    stopped.send(RED, "stop")
    stopped.send(BLUE, "stop")
    return counted.id, stopped.id
