import json
import math
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from django.core.management import BaseCommand, CommandError

from kropki.colours import Colour
from kropki.computer.installation import NOT_INSTALLED, is_installed
from kropki.computer.reviewing import Estimate
from kropki.computer.thought import DEFAULT_SECONDS, LEVELS, Thought
from kropki.grid import Point
from kropki.notation import write_move
from kropki.position import Position
from kropki.sgf.errors import BadRecord
from kropki.sgf.properties import MOVE_TIME
from kropki.sgf.record import Record, read
from runtime.arguments import SEED, Between, add_encoding_option


class UnplayableRecord(ValueError):
    pass


class Question(NamedTuple):
    position: Position
    recent: list[Point]
    komi: float
    seconds: float
    """What the record's MT allows for this move."""


class Command(BaseCommand):
    help = (
        "Reads one SGF record a line, and answers each with the computer's move or 'stop', "
        "or with a line that starts with 'error:'. It needs no database."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--level", type=int, choices=LEVELS, default=LEVELS[-1])
        parser.add_argument(
            "--seconds", type=Between(0.001, 86_400), help="the most to think about a move"
        )
        parser.add_argument("--seed", type=SEED)
        parser.add_argument(
            "--cpu-time", action="store_true", help="count only processor time, as in a match"
        )
        parser.add_argument(
            "--json",
            action="store_true",
            help="answer with an object: move, and Blue's win_chance and lead; or error",
        )
        add_encoding_option(parser)

    def handle(self, *args: Any, level: int, seconds: float | None, **options: Any) -> None:
        if not is_installed():
            raise CommandError(NOT_INSTALLED)
        if seconds is None:
            seconds = DEFAULT_SECONDS[level]
        from kropki.computer.player import think

        clock = time.process_time if options["cpu_time"] else time.monotonic
        for line in sys.stdin.buffer:
            try:
                position, dots, komi, allowed = _read_question(line, options["encoding"])
            except UnplayableRecord as error:
                answer: dict[str, object] = {"error": str(error)}
                text = f"error: {error}"
            else:
                # With one seed for every move, a careless level would be careless at all or none.
                seed = None if options["seed"] is None else hash((options["seed"], *dots))
                thought = think(
                    position,
                    dots,
                    level=level,
                    seconds=min(seconds, allowed),
                    seed=seed,
                    clock=clock,
                    komi=komi,
                )
                text = _move_text(thought)
                answer = {"move": text, **_blue_estimates(thought, position.to_move)}
            self.stdout.write(json.dumps(answer) if options["json"] else text)
            self.stdout.flush()


def _read_question(line: bytes, encoding: str | None) -> Question:
    record, *others = read(line, encoding)
    if isinstance(record, BadRecord):
        raise UnplayableRecord(record)
    if others:
        raise UnplayableRecord("A line must hold one record.")
    options = replace(record.final.options, instant_win=record.instant_win)
    position = replace(record.final, options=options)
    if position.result or record.result not in (None, "?"):
        raise UnplayableRecord("The game is over.")
    tree = record.tree
    return Question(
        position, tree.recent_dots(tree.main_line()[-1]), tree.komi, _seconds_in(record)
    )


def _seconds_in(record: Record) -> float:
    with suppress(ValueError):
        if (seconds := float(record.root.value(MOVE_TIME))) > 0:
            return seconds
    return math.inf


def _move_text(thought: Thought) -> str:
    move = thought.candidates[0].move
    return "stop" if thought.stops else write_move(move.dot, move.own_rings)


def _blue_estimates(thought: Thought, mover: Colour) -> dict[str, float]:
    lead, win_chance = Estimate.of(thought, mover)
    return {"win_chance": round(win_chance, 3), "lead": round(lead, 1)}
