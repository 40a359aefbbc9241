from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from secrets import randbits
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from games.history.search import Search
from games.history.trees import trees_of
from kropki.computer.installation import NOT_INSTALLED, is_installed
from kropki.position import Position
from kropki.puzzles.mining import mine, positions_of
from puzzles.models import Puzzle, store
from runtime.arguments import SEED, Between

_BATCH_SIZE = 20


class Command(BaseCommand):
    help = "Finds and proves new puzzles, adds each to the site, and prints it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--source",
            choices=["self-play", "site"],
            default="self-play",
            help="the computer's games against itself, or the site's public games, newest first",
        )
        parser.add_argument(
            "--games", type=Between(1, 10**9), default=20, help="how many to look through"
        )
        parser.add_argument("--seed", type=SEED, help="repeats a self-play")

    def handle(self, *args: Any, source: str, games: int, seed: int | None, **options: Any) -> None:
        if source == "self-play" and not is_installed():
            raise CommandError(f"{NOT_INSTALLED} --source site works without them.")
        call_command("migrate", verbosity=0, interactive=False)
        played = _public_games() if source == "site" else _self_play(seed)
        added = 0
        for problem in mine(islice(played, games), Puzzle.objects.values_list("pk", flat=True)):
            store([problem])
            self.stdout.write(problem.as_text())
            added += 1
        self.stderr.write(f"New puzzles: {added}.", self.style.SUCCESS)


def _self_play(seed: int | None) -> Iterator[list[Position]]:
    from kropki.puzzles.self_play import self_play_games

    return self_play_games(randbits(32) if seed is None else seed)


def _public_games() -> Iterator[list[Position]]:
    # With no viewer, a search finds only what everyone's history lists.
    for games in Search(source="played").pages(_BATCH_SIZE):
        yield from map(positions_of, trees_of(games))
