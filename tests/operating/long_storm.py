"""The storm at a length that is too much for every run of the tests."""

import os
import tempfile
from argparse import ArgumentParser
from itertools import count, cycle, islice
from pathlib import Path

import django


def main(folder, moves, faults):
    os.environ.update(DJANGO_SETTINGS_MODULE="kropki_site.settings", KROPKI_DATA_DIR=str(folder))
    django.setup()
    from tests.operating.faults import FAULTS
    from tests.operating.storm import ScriptedGame
    from tests.operating.study_storm import StudyStorm

    games, turns, seeds = [], 0, count()
    # Some to spare, for play to go on until the last fault.
    while turns < 1.1 * moves + 10_000:
        games.append(ScriptedGame(next(seeds), length=200))
        turns += len(games[-1].turns)
    storm = StudyStorm.run_and_check(folder, games, [*islice(cycle(FAULTS), faults)], moves)
    played = sum(len(game.turns) for game in storm.played)
    totals = f"{len(storm.played)} games, {played} moves, {len(storm.confirmed)} edits of a study"
    print(f"Every check held: {totals}, {dict(storm.faults)}")  # noqa: T201


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=200_000)
    parser.add_argument("--faults", type=int, default=300)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), **vars(parser.parse_args()))
