"""Programs that are given one SGF record a line, and answer each with a move."""

import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import psutil

from bots.bridge.engine import move_in
from kropki.colours import BLUE, ByColour
from kropki.options import Options
from kropki.position import Turn
from kropki.sgf.writer import write
from kropki.tree import ROOT, Tree


def record_of(options: Options, turns: Sequence[Turn]) -> str:
    """Returns the SGF of a game from an empty board."""
    tree = Tree.starting(options, ByColour((), ()), BLUE)
    position, step = tree.opening, ROOT
    for turn in turns:
        position = position.after(turn)
        step = tree.add(step, turn, position)
    return write(tree)


class Program:
    """A child process that answers each record with a move, an error, or the record and its move.

    Its other lines of output are skipped.
    """

    def __init__(self, command: str) -> None:
        self.command = command
        self._process = subprocess.Popen(
            shlex.split(command),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        # Starting up is no part of any move.
        self._ask(record_of(Options(width=9, height=9), ()))
        self._startup_cpu_seconds = self._cpu_seconds()
        self.moves = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()

    def move(self, record: str) -> str:
        self.moves += 1
        return self._ask(record)

    @property
    def seconds_per_move(self) -> float:
        """The mean processor time of a move, start-up aside."""
        return (self._cpu_seconds() - self._startup_cpu_seconds) / max(1, self.moves)

    def _ask(self, record: str) -> str:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(BrokenPipeError):
            print(record, file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if line.startswith("error"):
                return line.strip()
            if move := move_in(line):
                return move
        raise SystemExit(f"This program ended without answering: {self.command}")

    def _cpu_seconds(self) -> float:
        """Includes the program's children, since it may be an adapter round an engine."""
        process = psutil.Process(self._process.pid)
        return sum(sum(each.cpu_times()[:4]) for each in [process, *process.children(True)])
