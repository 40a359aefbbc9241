"""A file's games, boiled down to what is stored. All of it can be sent between processes."""

from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from kropki.clock import TimeControl
from kropki.colours import ByColour, Colour, Score
from kropki.diagram import Diagram
from kropki.options import Options
from kropki.results import Ending
from kropki.sentences import Sentence, printable
from kropki.sgf import facts
from kropki.sgf.encoding import decode
from kropki.sgf.errors import BadRecord
from kropki.sgf.grammar import count_trees
from kropki.sgf.record import MOST_BYTES, MOST_GAMES, TOO_MANY_GAMES, Record, read
from kropki.sgf.variations import tree_of
from kropki.sgf.writer import write
from kropki.starts import SetUp
from kropki.tree import Tree
from kropki.tree_json import packed

LONGEST_NAME = 100
LONGEST_RESULT = 32


class Digest(NamedTuple):
    fingerprint: str
    """The same however the file was encoded, wrapped or spaced."""
    tree: bytes
    options: Options
    control: TimeControl | None
    set_up: SetUp
    first_to_move: Colour
    players: ByColour[str]
    played_at: datetime | None
    moves: int
    score: Score
    diagram: str
    result: str
    winner: Colour | None
    ending: Ending
    assumed: tuple[Sentence, ...]


class Reading(NamedTuple):
    file: str
    number: int
    """The game's place in its file, from 1."""
    game: Digest | Sentence
    """A sentence says why the game is refused."""


def read_games(file: str, source: bytes | str) -> Iterator[Reading]:
    for number, record in enumerate(read(source), start=1):
        try:
            game = record.sentence if isinstance(record, BadRecord) else _digest(record)
        except BadRecord as error:
            game = error.sentence
        yield Reading(file, number, game)


def read_upload(files: list[tuple[str, bytes | str]]) -> list[Reading]:
    """Several files together have the limit of one."""
    if len(files) > 1:
        room = MOST_GAMES
        for file, source in files:
            room -= count_trees(decode(source).text, room) if len(source) <= MOST_BYTES else 1
            if room < 0:
                return [Reading(file, 1, TOO_MANY_GAMES)]
    return [reading for file in files for reading in read_games(*file)]


def _digest(record: Record) -> Digest:
    tree, result = tree_of(record), record.result or "?"
    return Digest(
        fingerprint=sha256(write(tree).encode(errors="replace")).hexdigest(),
        tree=packed(tree),
        options=tree.options,
        control=facts.time_control(tree.facts),
        set_up=tree.set_up,
        first_to_move=record.opening.to_move,
        players=ByColour(*(printable(name[:LONGEST_NAME]) for name in record.players)),
        played_at=facts.played_at(tree.facts),
        moves=len(record.moves),
        score=record.final.board.score,
        diagram=Diagram.of(record.final).as_text(),
        result="0" if facts.is_draw(result) else printable(result[:LONGEST_RESULT]),
        winner=facts.winner_in(result),
        ending=facts.ending_in(result) or _ending_on_the_board(record, tree),
        assumed=record.assumed,
    )


def _ending_on_the_board(record: Record, tree: Tree) -> Ending:
    board = record.final.board
    if not board.free:
        return Ending.FULL_BOARD
    if tree.steps[tree.main_line()[-1]].pools is not None:
        return Ending.COUNT
    return Ending.INSTANT_WIN if 0 < record.instant_win <= abs(board.score.lead) else Ending.UNKNOWN
