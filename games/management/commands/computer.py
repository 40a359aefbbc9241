import math
import os
import sys
import time
from argparse import ArgumentParser
from dataclasses import replace
from itertools import takewhile
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from games.management.arguments import add_encoding_option
from kropki.computer.thought import DEFAULT_SECONDS, LEVELS
from kropki.grid import Point
from kropki.notation import write_move
from kropki.options import Variant
from kropki.position import Move, Position
from kropki.sgf.errors import BadRecord
from kropki.sgf.record import read


class UnplayableRecord(ValueError):
    pass


class Command(BaseCommand):
    help = (
        "Reads one SGF record a line, and answers each with the computer's move, "
        "or with a line that starts with 'error:'. It needs no database."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--level", type=int, choices=LEVELS, default=LEVELS[-1])
        parser.add_argument("--seconds", type=float, help="the most to think about a move")
        parser.add_argument("--seed", type=int)
        parser.add_argument(
            "--cpu-time", action="store_true", help="count only processor time, as in a match"
        )
        add_encoding_option(parser)

    def handle(self, *args: Any, level: int, seconds: float | None, **options: Any) -> None:
        if seconds is None:
            seconds = DEFAULT_SECONDS[level]
        if not 0 < seconds < math.inf:
            raise CommandError("--seconds must be a number above 0.")
        # Numba reads this as it is imported.
        os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.DATA_DIR / "numba"))
        from kropki.computer.player import think

        clock = time.process_time if options["cpu_time"] else time.monotonic
        for line in sys.stdin.buffer:
            try:
                position, dots = _read_position(line, options["encoding"])
            except UnplayableRecord as error:
                self.stdout.write(f"error: {error}")
            else:
                # With one seed for every move, a careless level would be careless at all or none.
                seed = None if options["seed"] is None else hash((options["seed"], *dots))
                thought = think(
                    position, dots, level=level, seconds=seconds, seed=seed, clock=clock
                )
                move = thought.candidates[0].move
                self.stdout.write(write_move(move.dot, move.own_rings))
            self.stdout.flush()


def _read_position(line: bytes, encoding: str | None) -> tuple[Position, list[Point]]:
    """Returns a record's last position, and the dots played since its last set-up."""
    record, *others = read(line, encoding)
    if isinstance(record, BadRecord):
        raise UnplayableRecord(record)
    if others:
        raise UnplayableRecord("A line must hold one record.")
    if record.final.options.variant is not Variant.TERRITORY:
        raise UnplayableRecord("The computer plays only on territory rules.")
    options = replace(record.final.options, instant_win=record.instant_win)
    position = replace(record.final, options=options)
    if position.result or record.result not in (None, "?"):
        raise UnplayableRecord("The game is over.")
    # A set-up may have taken away the dots that were played before it.
    steps = [record.tree.steps[index] for index in record.tree.main_line()]
    recent = list(takewhile(lambda step: not step.set_up, reversed(steps)))[::-1]
    return position, [step.turn.dot for step in recent if isinstance(step.turn, Move)]
