import json
import math
import sys
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.core.management import BaseCommand, CommandError

from kropki.computer.installation import NOT_INSTALLED, is_installed
from kropki.computer.reviewing import Estimate
from kropki.computer.thought import DEFAULT_SECONDS, LEVELS
from kropki.notation import write_move
from kropki.sgf.errors import BadRecord
from kropki.sgf.properties import MOVE_TIME
from kropki.sgf.record import Record, read
from runtime.arguments import SEED, Between, add_encoding_option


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

    def handle(self, *args: Any, **options: Any) -> None:
        if not is_installed():
            raise CommandError(NOT_INSTALLED)
        for line in sys.stdin.buffer:
            answer = _answer(line, options)
            text = f"error: {answer['error']}" if "error" in answer else answer["move"]
            self.stdout.write(json.dumps(answer) if options["json"] else text)
            self.stdout.flush()


def _answer(line: bytes, options: dict[str, Any]) -> dict[str, Any]:
    from kropki.computer.player import think

    record, *others = read(line, options["encoding"])
    if isinstance(record, BadRecord):
        return {"error": str(record)}
    if others:
        return {"error": "A line must hold one record."}
    rules = replace(record.final.options, instant_win=record.instant_win)
    position = replace(record.final, options=rules)
    if position.result or record.result not in (None, "?"):
        return {"error": "The game is over."}

    tree, level = record.tree, options["level"]
    dots = tree.recent_dots(tree.main_line()[-1])
    thought = think(
        position,
        dots,
        level=level,
        seconds=min(options["seconds"] or DEFAULT_SECONDS[level], _seconds_in(record)),
        # With one seed for every move, a careless level would be careless at all or none.
        seed=None if options["seed"] is None else hash((options["seed"], *dots)),
        clock=time.process_time if options["cpu_time"] else time.monotonic,
        komi=tree.komi,
    )
    move = thought.candidates[0].move
    lead, win_chance = Estimate.of(thought, position.to_move)
    return {
        "move": "stop" if thought.stops else write_move(move.dot, move.own_rings),
        "win_chance": round(win_chance, 3),
        "lead": round(lead, 1),
    }


def _seconds_in(record: Record) -> float:
    """Returns what the record's MT allows for this move."""
    with suppress(ValueError):
        if (seconds := float(record.root.value(MOVE_TIME))) > 0:
            return seconds
    return math.inf
