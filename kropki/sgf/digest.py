"""A file's games, reduced to what is stored. All of it can be sent between processes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kropki.clock import TimeControl
from kropki.colours import ByColour, Colour, Score
from kropki.diagram import Diagram
from kropki.options import Options
from kropki.position import Move, Position
from kropki.results import Ending
from kropki.scoring import final_score, recorded_lead
from kropki.sentences import Sentence, printable
from kropki.sgf import facts
from kropki.sgf.dates import RecordedDate, recorded_date
from kropki.sgf.encoding import decode
from kropki.sgf.errors import BadRecord
from kropki.sgf.fingerprints import fingerprint, fingerprints_in_other_encodings
from kropki.sgf.grammar import count_trees
from kropki.sgf.record import (
    MAX_FILE_BYTES,
    MAX_GAMES_PER_UPLOAD,
    TOO_MANY_GAMES,
    Original,
    Record,
    read,
    tree_without_arrows,
)
from kropki.sgf.writer import write
from kropki.starts import SetUp
from kropki.tree import ROOT, Tree
from kropki.tree_json import packed

MAX_NAME_LENGTH = 100
MAX_RESULT_LENGTH = 32


class Digest(NamedTuple):
    fingerprint: str
    tree: bytes
    options: Options
    control: TimeControl | None
    set_up: SetUp
    first_to_move: Colour
    players: ByColour[str]
    date: RecordedDate | None
    moves: int
    """The number of moves in the main line, without the dots of a STOP."""
    score: Score
    final_score: ByColour[float] | None
    diagram: str
    result: str
    winner: Colour | None
    ending: Ending
    assumed: tuple[Sentence, ...]
    original: Original
    other_readings: Mapping[str, str]
    """Maps the fingerprints that the same bytes give in other encodings to those encodings."""
    fingerprint_without_arrows: str | None
    """The one that releases which passed over AR gave it, if it has that property."""


class Reading(NamedTuple):
    file: str
    number: int
    """The game's place in its file, from 1."""
    game: Digest | Sentence
    """The game, or a sentence that says why it is refused."""


def read_games(file: str, source: bytes | str, encoding: str | None = None) -> Iterator[Reading]:
    return summarize_records(file, read(source, encoding))


def summarize_records(file: str, records: Iterable[Record | BadRecord]) -> Iterator[Reading]:
    """Numbers and digests a file's games."""
    for number, record in enumerate(records, start=1):
        game = record.sentence if isinstance(record, BadRecord) else digest_of(record)
        yield Reading(file, number, game)


def read_upload(files: list[tuple[str, bytes | str]], encoding: str | None = None) -> list[Reading]:
    """The games of all the files, or one refusal if together they have too many."""
    if len(files) > 1:
        remaining = MAX_GAMES_PER_UPLOAD
        for file, source in files:
            remaining -= _count_games(source, encoding, remaining)
            if remaining < 0:
                return [Reading(file, 1, TOO_MANY_GAMES)]
    return [reading for file, source in files for reading in read_games(file, source, encoding)]


def _count_games(source: bytes | str, encoding: str | None, limit: int) -> int:
    """Counts up to one past the limit. A file that is refused whole counts as one game."""
    if len(source) > MAX_FILE_BYTES:
        return 1
    try:
        return count_trees(decode(source, encoding).text, limit)
    except BadRecord:
        return 1


def digest_of(record: Record) -> Digest:
    tree, original, final = record.tree, record.original, record.final
    written = write(tree)
    arrowless = write(earlier) if (earlier := tree_without_arrows(record)) else None
    line, result = tree.main_line(), tree.facts.get("RE", "?")
    names = (tree.facts.get(name, "") for name in ("PB", "PW"))
    winner = facts.winner_in(result)
    is_draw = not winner and recorded_lead(result) == 0
    return Digest(
        fingerprint=fingerprint(written),
        tree=packed(tree),
        options=tree.options,
        control=facts.time_control(tree.facts),
        set_up=tree.set_up,
        first_to_move=tree.steps[ROOT].to_move,
        players=ByColour(*(printable(name[:MAX_NAME_LENGTH]) for name in names)),
        date=recorded_date(tree.facts.get("DT", "")),
        moves=sum(isinstance(tree.steps[index].turn, Move) for index in line),
        score=final.board.score,
        final_score=final_score(tree),
        diagram=Diagram.of(final).as_text(),
        result="0" if is_draw else printable(result[:MAX_RESULT_LENGTH]),
        winner=winner,
        ending=facts.ending_in(result)
        or _ending_on_the_board(tree, final, bool(winner or is_draw)),
        assumed=record.assumed,
        original=original,
        other_readings=_other_readings(written, original) | _other_readings(arrowless, original),
        fingerprint_without_arrows=fingerprint(arrowless) if arrowless else None,
    )


def _other_readings(written: str | None, original: Original) -> dict[str, str]:
    if not (written and original.encoding) or original.data.isascii():
        return {}
    return fingerprints_in_other_encodings(written, original.encoding)


def _ending_on_the_board(tree: Tree, final: Position, has_result: bool) -> Ending:
    if not final.board.free:
        return Ending.FULL_BOARD
    if tree.steps[tree.main_line()[-1]].pools is not None:
        return Ending.COUNT
    if 0 < tree.options.instant_win <= abs(final.board.score.lead):
        return Ending.INSTANT_WIN
    return Ending.STOP if final.stopped and has_result else Ending.UNKNOWN
