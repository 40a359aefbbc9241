"""10,000 moves through 50 faults, which is too long for every run of the tests."""

import os
import tempfile
from itertools import count
from pathlib import Path

import django


def main(folder):
    os.environ.update(DJANGO_SETTINGS_MODULE="kropki_site.settings", KROPKI_DATA_DIR=str(folder))
    django.setup()
    from tests.operating.storm import FAULTS, ScriptedGame, weather

    games, seeds = [], count()
    while (turns := sum(len(game.turns) for game in games)) < 10_000:
        games.append(ScriptedGame(next(seeds), length=200))
    acknowledged, caused = weather(folder, games, (FAULTS * 13)[:50], pace=1.1)
    print(f"{len(games)} games, {turns} moves, {acknowledged} acknowledgements, faults: {caused}")  # noqa: T201


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
