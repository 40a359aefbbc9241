"""Programs that are given one SGF record a line, and answer each with a move."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from kropki.colours import BLUE
from kropki.notation import write_move
from kropki.options import Options
from kropki.position import Move

_TERRITORY = (
    "Punish=0,Holes=1,AddTurn=0,MustSurr=0,MinArea=0,Pass=0,Stop=0,LastSafe=0,ScoreTerr=0,"
    "InstantWin=0"
)
_ANSWER = re.compile(r"\(;.*;[BW]\[([^\]]*)\]\)|(\w\w(?:\.\w+)*|error.*)")


def record_of(options: Options, moves: Sequence[Move]) -> str:
    """Returns the SGF of a territory game from an empty board."""
    nodes = "".join(
        f";{'B' if move.colour is BLUE else 'W'}[{write_move(move.dot, move.own_rings)}]"
        for move in moves
    )
    size = options.width if options.width == options.height else f"{options.width}:{options.height}"
    return f"(;FF[4]GM[40]SZ[{size}]RU[{_TERRITORY}]{nodes})"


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
            if answer := _ANSWER.fullmatch(line.strip()):
                return answer[1] or answer[2]
        raise SystemExit(f"This program ended without answering: {self.command}")

    def _cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
