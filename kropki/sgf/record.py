"""From a file to its games, each replayed under its rules with all its variations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kropki.colours import ByColour
from kropki.errors import IllegalMove
from kropki.marks import MAX_ARROWS
from kropki.options import Options, Variant
from kropki.position import Move, Position
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf import dialects, facts, pointsxt, properties
from kropki.sgf.encoding import Decoded, decode, guess_report
from kropki.sgf.errors import BadRecord, excerpt
from kropki.sgf.grammar import Node, count_trees, parse
from kropki.sgf.parts import split_into_parts
from kropki.sgf.variations import TreeReader
from kropki.starts import SetUp
from kropki.tree import Tree, read_komi

MAX_FILE_BYTES = 5 * 1024 * 1024
MAX_GAMES_PER_UPLOAD = 1000
TOO_MANY_GAMES = Sentence(
    gettext_noop("At most %(games)d games are read at once. Divide them into smaller parts."),
    games=MAX_GAMES_PER_UPLOAD,
)

_ASSUMED_RULES = {
    Variant.TERRITORY: gettext_noop("The record names no known rules, so territory was assumed."),
    Variant.NO_TERRITORY: gettext_noop(
        "The record names no known rules, so no territory was assumed."
    ),
}
_STRAY_MARKS = Sentence(gettext_noop("Marks that name no point of the board were left out."))
_TOO_MANY_ARROWS = Sentence(
    gettext_noop("Only the first %(arrows)d arrows of a position were kept."), arrows=MAX_ARROWS
)


class Original(NamedTuple):
    """A game as it came: its share of the file, with any text up to the next game."""

    data: bytes
    encoding: str | None = None
    """The one that it was read in. Pasted text and a PointsXT save can be read in no other."""
    is_guess: bool = False
    is_named: bool = False
    """Whether the user named the encoding."""


@dataclass(frozen=True)
class Record:
    root: Node
    tree: Tree
    moves: tuple[Move, ...]
    """The main line's moves, with each dot of a STOP as one. Set-up steps are only in the tree."""
    final: Position
    """The main line's last position, with no instant win, since a record may play on past one."""
    assumed: tuple[Sentence, ...]
    original: Original

    @property
    def set_up(self) -> SetUp:
        return self.tree.set_up

    @property
    def opening(self) -> Position:
        return self.tree.opening

    @property
    def instant_win(self) -> int:
        return self.tree.options.instant_win

    @property
    def players(self) -> ByColour[str]:
        return ByColour(self.root.value("PB"), self.root.value("PW"))

    @property
    def result(self) -> str | None:
        return self.root.value("RE") or None


def read(source: bytes | str, encoding: str | None = None) -> Iterator[Record | BadRecord]:
    """Each game of an upload or of pasted text, or why it is refused.

    `encoding` is that of SGF in bytes, and is detected if it is not given.
    """
    try:
        if len(source) > MAX_FILE_BYTES:
            yield BadRecord(Sentence(gettext_noop("A file may be at most 5 MB.")))
        elif isinstance(source, bytes) and pointsxt.is_save(source):
            yield _replay(pointsxt.parse_save(source), Original(source))
        else:
            decoded, limit = decode(source, encoding), MAX_GAMES_PER_UPLOAD
            if decoded.text.count("(") > limit and count_trees(decoded.text, limit) > limit:
                raise BadRecord(TOO_MANY_GAMES)
            yield from _read_text(decoded)
    except BadRecord as error:
        yield error


def read_file(path: Path, encoding: str | None = None) -> Iterator[Record | BadRecord]:
    """Each game of a file on disk, or why it is refused. The file may be of any size."""
    try:
        with path.open("rb") as file:
            first = file.read(MAX_FILE_BYTES)
            if pointsxt.is_save(first):
                yield _replay(pointsxt.parse_save(first), Original(first))
            elif len(first) < MAX_FILE_BYTES:
                yield from _read_text(decode(first, encoding))
            else:
                others = iter(partial(file.read, MAX_FILE_BYTES), b"")
                for part in split_into_parts(first, others, encoding):
                    yield from _read_text(part) if isinstance(part, Decoded) else [part]
    except BadRecord as error:
        yield error
    except OSError as error:
        template = gettext_noop("The file cannot be read: %(why)s.")
        yield BadRecord(Sentence(template, why=error.strerror))


def tree_without_arrows(record: Record) -> Tree | None:
    """The game as releases that passed over AR read it. None if it has no AR, or they refuse it.

    Taking the arrows off its tree is not enough, since marks decide which nodes become steps.
    """
    if not any("AR" in node.properties for node in record.root.walk()):
        return None
    try:
        return _replay(record.root.without("AR"), record.original).tree
    except BadRecord:
        return None


def _read_text(decoded: Decoded) -> Iterator[Record | BadRecord]:
    text, data = decoded.text, decoded.data
    start, first_byte = 0, len(data) - decoded.byte_length(0, len(text))
    # Every game gets the file's byte-order mark, so that it opens by itself.
    mark = data[:first_byte]
    for root, game_end, end in parse(text, decoded.origin):
        end_byte = first_byte + decoded.byte_length(start, end)
        try:
            if isinstance(root, BadRecord):
                raise root
            decoded.check_fits(root.place.offset, game_end)
            is_guess = decoded.is_guess(text[root.place.offset : game_end], root.value("CA"))
            own_bytes = mark + data[first_byte:end_byte]
            yield _replay(root, Original(own_bytes, decoded.encoding, is_guess, decoded.is_named))
        except BadRecord as error:
            yield error
        start, first_byte = end, end_byte


def _replay(root: Node, original: Original) -> Record:
    """Replays a parsed game with all its variations. Raises `BadRecord`."""
    assumed = [guess_report(original.encoding)] if original.encoding and original.is_guess else []
    if root.value("SZ") == "NG":
        raise BadRecord(dialects.EARLY_VPOINTS, root.place)
    properties.check_is_dots(root)
    width, height = properties.board_size(root)
    if not root.value("GM"):
        assumed.append(Sentence(gettext_noop("The record names no game, so dots was assumed.")))
    variant, instant_win = dialects.named_rules(root)
    options = Options(
        Variant.NO_TERRITORY,
        width,
        height,
        handicap=properties.handicap(root),
        instant_win=instant_win,
    )
    if variant is None:
        variant = _likely_variant(root, options)
        assumed.append(Sentence(_ASSUMED_RULES[variant]))
    tree = _opening_tree(root, replace(options, variant=variant))
    reader = TreeReader(root, tree)
    reader.read()
    if reader.has_stray_marks:
        assumed.append(_STRAY_MARKS)
    if reader.has_too_many_arrows:
        assumed.append(_TOO_MANY_ARROWS)
    if (komi := root.value("KM")) and read_komi(komi) is None:
        template = gettext_noop("KM[%(komi)s] is not a number, so no komi was assumed.")
        assumed.append(Sentence(template, komi=excerpt(komi)))
    return Record(root, tree, tuple(reader.moves), reader.final, tuple(assumed), original)


def _opening_tree(root: Node, options: Options) -> Tree:
    set_up, first = properties.opening_dots(root), properties.first_to_move(root)
    try:
        Position.opening(options, set_up, first)
    except IllegalMove as error:
        raise properties.bad_set_up(root, error) from None
    tree = Tree.starting(options, set_up, first)
    tree.facts = facts.facts_in(root)
    return tree


def _likely_variant(root: Node, automatic: Options) -> Variant:
    written = (move for node in root.main_line() for move in properties.written_moves(node))
    if any("." in move.text for move in written):
        return Variant.TERRITORY
    captures = TreeReader(root, _opening_tree(root, automatic)).main_line_captures()
    return Variant.NO_TERRITORY if captures else Variant.TERRITORY
