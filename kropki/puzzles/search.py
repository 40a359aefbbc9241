"""Exact search of a fight, in which one side must win within a number of its own moves.

It skips a move only for one of three reasons, which docs/contributors/puzzle-mining.md justifies:
the move ignores a threat, the paths to the edge outnumber the attacker's moves, or the move lies
outside a relevance zone.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from kropki.grid import PointSet, bits, lowest_bit
from kropki.puzzles.fight import Fight

MAX_NODES = 6000


class TooComplex(Exception):
    """The search has used up its nodes."""


class Side(StrEnum):
    ATTACKER = "attacker"
    DEFENDER = "defender"

    @property
    def opponent(self) -> "Side":
        return Side.DEFENDER if self is Side.ATTACKER else Side.ATTACKER

    def play(self, fight: Fight, dot: PointSet) -> Fight:
        return fight.after_attack(dot) if self is Side.ATTACKER else fight.after_defence(dot)

    def has_won(self, fight: Fight) -> bool:
        return fight.is_captured() if self is Side.ATTACKER else fight.is_connected()


class _Outcome(NamedTuple):
    move: PointSet = 0
    """A winning move for the side to move, if there is one."""
    zone: PointSet = 0
    """If the defender wins: points outside which no added attacker's dots can change that."""


class Search:
    """`timed` is the side that loses by running out of moves. Every `left` counts its moves."""

    def __init__(self, timed: Side, max_nodes: int = MAX_NODES) -> None:
        self.timed = timed
        self.nodes = 0
        self._max_nodes = max_nodes
        self._known: dict[tuple[Fight, Side, int], _Outcome] = {}
        self._attack_cost = int(timed is Side.ATTACKER)
        self._defence_cost = int(timed is Side.DEFENDER)
        self._killers: dict[int, PointSet] = {}

    def winning_move(self, fight: Fight, side: Side, left: int) -> PointSet:
        """Returns a move with which `side` wins an undecided fight, or the empty set."""
        return self._solve(fight, side, left).move

    def moves_needed(self, fight: Fight, most: int) -> int | None:
        """The fewest moves in which the timed side, moving first, wins, if `most` are enough."""
        wins = (left for left in range(1, most + 1) if self.winning_move(fight, self.timed, left))
        return next(wins, None)

    def _solve(self, fight: Fight, mover: Side, left: int) -> _Outcome:
        if (known := self._known.get((fight, mover, left))) is None:
            self.nodes += 1
            if self.nodes > self._max_nodes:
                raise TooComplex
            search = self._search_attacks if mover is Side.ATTACKER else self._search_defences
            known = self._known[fight, mover, left] = search(fight, left)
        return known

    def _search_attacks(self, fight: Fight, left: int) -> _Outcome:
        paths = fight.paths()
        shortest = next(paths)
        if not shortest:
            return _Outcome()
        if left and (threats := fight.threats(shortest)):
            return _Outcome(lowest_bit(threats))
        if self.timed is Side.DEFENDER and not left:
            return _Outcome(lowest_bit(fight.grid.beside(fight.body()) & shortest))
        if left and shortest.bit_count() == 1:
            # The defender is about to connect there.
            return self._try_attacks(fight, left, shortest, shortest, zone=shortest)
        others = list(islice(paths, left))
        on_paths = shortest + sum(others)
        if self.timed is Side.ATTACKER and len(others) == left:
            return _Outcome(zone=on_paths)
        if self.timed is Side.ATTACKER and len(others) == left - 1:
            # Any other move leaves more paths than moves.
            return self._try_attacks(fight, left, on_paths, on_paths, zone=on_paths)
        return self._try_attacks(fight, left, fight.free, on_paths)

    def _try_attacks(
        self, fight: Fight, left: int, untried: PointSet, on_paths: PointSet, zone: PointSet = 0
    ) -> _Outcome:
        grid, body = fight.grid, fight.body()
        liberties, near = grid.beside(body), grid.around(body)
        killer = self._killers.get(left, 0)
        for tier in (killer, on_paths & liberties, on_paths & near, near, on_paths, grid.all):
            while dot := lowest_bit(untried & tier):
                after = fight.after_attack(dot)
                defence = self._solve(after, Side.DEFENDER, left - self._attack_cost)
                # A dot put in a pool closes it, and the realm may connect the target.
                was_trapped = not after.attackers & dot
                if not defence.move and not (was_trapped and after.is_connected()):
                    self._killers[left] = dot
                    return _Outcome(dot)
                needed = grid.all if was_trapped else defence.zone
                zone |= needed
                untried &= needed & ~dot
        return _Outcome(zone=zone)

    def _search_defences(self, fight: Fight, left: int) -> _Outcome:
        shortest = next(fight.paths(), 0)
        if not shortest or (self.timed is Side.DEFENDER and not left):
            return _Outcome()
        if shortest.bit_count() == 1:
            return _Outcome(shortest, shortest)
        for dot in self._defences_to_try(fight, left, shortest):
            after = fight.after_defence(dot)
            attack = self._solve(after, Side.ATTACKER, left - self._defence_cost)
            if not attack.move:
                # A capture depends on dots that the attacker might take first, from anywhere.
                has_captured = after.attackers != fight.attackers
                return _Outcome(dot, fight.grid.all if has_captured else attack.zone | dot)
        return _Outcome()

    def _defences_to_try(self, fight: Fight, left: int, shortest: PointSet) -> Iterator[PointSet]:
        grid, body = fight.grid, fight.body()
        liberties = grid.beside(body) & fight.free
        if self.timed is Side.DEFENDER and left == 1:
            # Only a realm can now fill more than one point of a path.
            yield from bits(fight.counter_captures())
        elif left and (threats := fight.threats(shortest)):
            block = lowest_bit(threats & liberties or threats)
            yield block
            yield from bits(fight.counter_captures() & ~block)
        else:
            untried = fight.free
            for tier in (shortest & liberties, liberties, shortest, grid.around(body), grid.all):
                yield from bits(untried & tier)
                untried &= ~tier


class ForcingSearch(Search):
    """A quick search for captures by threats alone. Its wins are proved, but it misses others."""

    def __init__(self, max_nodes: int) -> None:
        super().__init__(Side.ATTACKER, max_nodes)

    def _try_attacks(
        self, fight: Fight, left: int, untried: PointSet, on_paths: PointSet, zone: PointSet = 0
    ) -> _Outcome:
        threatening = sum(dot for dot in bits(on_paths) if fight.after_attack(dot).is_threatened())
        return super()._try_attacks(fight, left, untried & threatening, on_paths, fight.grid.all)
