"""For `Server(prepare=...)`: a computer whose moves depend on neither chance nor the clock."""

import math

from tests.support.patience import be_patient


def think(position, recent, level, due=None, komi=0):
    from kropki.computer import player

    return player.think(
        position, recent, level=level, seconds=math.inf, seed=0, playouts=200, komi=komi
    )


def prepare():
    from runtime.computer import jobs

    be_patient()
    jobs.think = think
