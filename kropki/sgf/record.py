"""From a file to its games, each replayed under its rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kropki.colours import ByColour
from kropki.errors import IllegalMove
from kropki.notation import read_move
from kropki.options import Options, Variant
from kropki.position import Move, Position
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf import properties
from kropki.sgf.dialects import named_rules
from kropki.sgf.encoding import decode
from kropki.sgf.errors import BadRecord, excerpt
from kropki.sgf.grammar import Node, count_trees, parse
from kropki.starts import SetUp

MOST_BYTES = 5 * 1024 * 1024
MOST_GAMES = 1000
TOO_MANY_GAMES = Sentence(
    gettext_noop("At most %(games)d games are read at once. Divide them into smaller parts."),
    games=MOST_GAMES,
)

_ASSUMED_RULES = {
    Variant.TERRITORY: gettext_noop("The record names no known rules, so territory was assumed."),
    Variant.NO_TERRITORY: gettext_noop(
        "The record names no known rules, so no territory was assumed."
    ),
}


@dataclass(frozen=True)
class Record:
    root: Node
    set_up: SetUp
    opening: Position
    """Its options leave out the instant win, because a record may play on past one."""
    instant_win: int
    moves: tuple[Move, ...]
    final: Position
    assumed: tuple[Sentence, ...]

    @property
    def players(self) -> ByColour[str]:
        return ByColour(self.root.value("PB"), self.root.value("PW"))

    @property
    def result(self) -> str | None:
        return self.root.value("RE") or None


def read(source: bytes | str) -> Iterator[Record | BadRecord]:
    """Each game of a file or of pasted text, or why it is refused."""
    if len(source) > MOST_BYTES:
        yield BadRecord(Sentence(gettext_noop("A file may be at most 5 MB.")))
        return
    text, guess = decode(source)
    if text.count("(") > MOST_GAMES and count_trees(text, MOST_GAMES) > MOST_GAMES:
        yield BadRecord(TOO_MANY_GAMES)
        return
    for tree in parse(text):
        try:
            yield tree if isinstance(tree, BadRecord) else _record(tree, [guess] if guess else [])
        except BadRecord as error:
            yield error


def read_file(path: Path) -> Iterator[Record | BadRecord]:
    try:
        yield from read(contents_of(path))
    except BadRecord as error:
        yield error


def contents_of(path: Path) -> bytes:
    """No more than it takes to see that a file is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        cause = Sentence(gettext_noop("The file cannot be read: %(why)s."), why=error.strerror)
        raise BadRecord(cause) from None


def _record(root: Node, assumed: list[Sentence]) -> Record:
    properties.check_is_dots(root)
    width, height = properties.board_size(root)
    if not root.value("GM"):
        assumed.append(Sentence(gettext_noop("The record names no game, so dots was assumed.")))
    set_up = properties.set_up_dots(root)
    variant, instant_win = named_rules(root)
    options = Options(variant or Variant.NO_TERRITORY, width, height)
    try:
        opening = Position.opening(options, set_up, properties.first_to_move(root))
    except IllegalMove as error:
        cause = Sentence(gettext_noop("A set-up dot is wrong. %(why)s"), why=error.sentence)
        raise BadRecord(cause, root.place) from None
    if variant is None:
        variant = _likely_variant(root, opening)
        opening = replace(opening, options=replace(options, variant=variant))
        assumed.append(Sentence(_ASSUMED_RULES[variant]))
    played = list(_replay(root, opening))
    moves = tuple(move for move, _ in played)
    final = played[-1][1] if played else opening
    return Record(root, set_up, opening, instant_win, moves, final, tuple(assumed))


def _likely_variant(root: Node, automatic: Position) -> Variant:
    written = (move for node in root.main_line() for move in properties.written_moves(node))
    if any("." in move.text for move in written):
        return Variant.TERRITORY
    captures = any(move.realms for move, _ in _replay(root, automatic))
    return Variant.NO_TERRITORY if captures else Variant.TERRITORY


def _replay(root: Node, position: Position) -> Iterator[tuple[Move, Position]]:
    laying_out = set(properties.set_up_nodes(root))
    number = 0
    for node in root.main_line():
        if node not in laying_out:
            properties.check_no_set_up(node)
        for written in properties.written_moves(node):
            number += 1
            move = judge(position, written, node, number)
            position = position.after(move)
            yield move, position


def judge(position: Position, written: properties.WrittenMove, node: Node, number: int) -> Move:
    try:
        dot, rings = read_move(written.text, position.options.variant)
        return position.judge_recorded(written.colour, dot, rings)
    except IllegalMove as error:
        cause = Sentence(
            gettext_noop("Move %(number)d, %(letter)s[%(move)s], is illegal. %(why)s"),
            number=number,
            letter=properties.LETTERS.of(written.colour),
            move=excerpt(written.text),
            why=error.sentence,
        )
        raise BadRecord(cause, node.place, illegal_move=number) from None
