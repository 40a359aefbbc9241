"""The position that a link names: `move` steps along the main line, then a `line` of others.

A line is steps with commas between them. A turn is B or W, then a move as SGF writes it, or `stop`.
A set-up is S, then the blue, the red and the emptied points, each followed by a full stop, then B
or W for the side to move. `marks`, such as `TRcd,LBeeA,ARcdef`, replace the position's own.
"""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from kropki.errors import BadNotation, IllegalMove
from kropki.grid import Grid
from kropki.marks import Mark, checked
from kropki.notation import read_move, read_point, read_points
from kropki.position import Position, SetUpChange, Stop, Turn
from kropki.sentences import Sentence, gettext_noop
from kropki.sgf.properties import COLOURS, SHAPE_NAMES
from kropki.tree import Tree

NO_TURN = "-"

_MOVE_NUMBER = re.compile("[0-9]{1,6}")
_SET_UP = re.compile(r"S(\w*)\.(\w*)\.(\w*)\.([BW])")
_SHAPES = {name: shape for shape, name in SHAPE_NAMES.items()}


class BadPositionLink(IllegalMove):
    """A link names a move or a mark that does not fit the tree."""

    code = "bad-link"

    def __init__(self, cause: Sentence) -> None:
        super().__init__()
        self._cause = cause

    @property
    def sentence(self) -> Sentence:
        return self._cause


def resolve_position_link(tree: Tree, query: Mapping[str, str]) -> int:
    """Returns the index of the step that a link's query names, by default the main line's last.

    The link's new steps and its marks are added to the tree. Raises `BadPositionLink`.
    """
    index = _find_step(tree, query)
    if "marks" in query:
        tree.amend(index, marks=read_marks(tree.opening.board.grid, query["marks"]))
    return index


def pinned(query: Mapping[str, str], numbered_line: str) -> dict[str, str]:
    """Returns a link's query with `move` counted along the given line, if that is long enough."""
    steps, move = numbered_line.split(",") if numbered_line else [], query.get("move", "")
    if not _MOVE_NUMBER.fullmatch(move) or int(move) > len(steps):
        return dict(query)
    line = filter(None, [*steps[: int(move)], query.get("line")])
    return {**query, "move": "0", "line": ",".join(line)}


def read_marks(grid: Grid, text: str) -> tuple[Mark, ...]:
    """Raises `BadPositionLink`."""
    try:
        return checked((_read_mark(each) for each in text.split(",") if each), grid)
    except IllegalMove as error:
        cause = gettext_noop("The link contains a mark that cannot be drawn. %s")
        raise BadPositionLink(Sentence(cause, error.sentence)) from None


def _find_step(tree: Tree, query: Mapping[str, str]) -> int:
    main_line = tree.main_line()
    move = query.get("move") or str(len(main_line) - 1)
    if not _MOVE_NUMBER.fullmatch(move) or int(move) >= len(main_line):
        text = gettext_noop("The link must name a move from 0 to %d.")
        raise BadPositionLink(Sentence(text, len(main_line) - 1))
    index = main_line[int(move)]
    if not query.get("line"):
        return index
    position = tree.position_at(index)
    children = tree.children()
    for text in query["line"].split(","):
        try:
            change = None if text == NO_TURN else _judge(position, text)
        except IllegalMove as error:
            cause = gettext_noop("The link contains a move that cannot be played. %s")
            raise BadPositionLink(Sentence(cause, error.sentence)) from None
        known = children[index] if index < len(children) else []
        same = next((at for at in known if _is_same(tree.steps[at].change, change)), None)
        change = tree.steps[same].change if same else change
        position = position.after(change) if change else position
        index = same or tree.add(index, change, position)
    return index


def _is_same(stored: Turn | SetUpChange | None, linked: Turn | SetUpChange | None) -> bool:
    """Whether two steps match. STOPs match by colour, since a link does not give their dots."""
    if isinstance(stored, Stop) and isinstance(linked, Stop):
        return stored.colour is linked.colour
    return stored == linked


def _read_mark(text: str) -> Mark:
    kind, point, rest = text[:2], read_point(text[2:4]), text[4:]
    if kind == "AR":
        return Mark(point, to=read_point(rest))
    if kind == "LB" and rest:
        return Mark(point, label=unquote(rest))
    if kind not in _SHAPES or rest:
        raise BadNotation
    return Mark(point, _SHAPES[kind])


def _judge(position: Position, text: str) -> Turn | SetUpChange:
    if set_up := _SET_UP.fullmatch(text):
        blue, red, empty = map(read_points, set_up.groups()[:3])
        return position.judge_set_up(blue, red, empty, COLOURS[set_up[4]])
    if (colour := COLOURS.get(text[:1])) is None:
        raise BadNotation
    if text[1:] == "stop":
        return position.judge_stop(colour)
    return position.judge_recorded(colour, *read_move(text[1:], position.options.variant))
