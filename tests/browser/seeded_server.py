"""The server, with a computer whose moves depend on neither chance nor the clock."""

import math
import os

import django

from kropki.computer import player


def think(position, recent, level, due=None, komi=0):
    return player.think(
        position, recent, level=level, seconds=math.inf, seed=0, playouts=200, komi=komi
    )


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "kropki_site.settings"
    django.setup()
    from games.computer import jobs
    from kropki_site.cli import main

    jobs.think = think
    main()
