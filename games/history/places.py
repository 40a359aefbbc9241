"""The position that a link names: `move` steps along the main line, then a `line` of others.

A line is turns with commas between them: B or W, then a move as SGF writes it, or `stop`.
"""

import re
from collections.abc import Mapping

from django.utils.translation import gettext as _

from kropki import IllegalMove
from kropki.errors import BadNotation
from kropki.notation import read_move
from kropki.position import Position, Turn
from kropki.sgf.properties import COLOURS
from kropki.tree import Tree

NO_TURN = "-"


class BadPlace(ValueError):
    pass


def find_place(tree: Tree, query: Mapping[str, str]) -> int:
    """The index of the step, which is added to the tree if it is new. The default is the end."""
    main_line = tree.main_line()
    move = query.get("move") or str(len(main_line) - 1)
    if not re.fullmatch("[0-9]{1,6}", move) or int(move) >= len(main_line):
        raise BadPlace(_("The link must name a move from 0 to %d.") % (len(main_line) - 1))
    index = main_line[int(move)]
    if not query.get("line"):
        return index
    position = tree.position_at(index)
    known = {(step.parent, step.turn): at for at, step in enumerate(tree.steps)}
    for text in query["line"].split(","):
        try:
            turn = None if text == NO_TURN else _judge(position, text)
        except IllegalMove as error:
            why = error.sentence.say(_)
            raise BadPlace(_("The link holds a move that cannot be played. %s") % why) from None
        position = position.after(turn) if turn else position
        index = known.get((index, turn)) or tree.add(index, turn, position)
    return index


def _judge(position: Position, text: str) -> Turn:
    if (colour := COLOURS.get(text[:1])) is None:
        raise BadNotation
    if text[1:] == "stop":
        return position.judge_stop(colour)
    return position.judge_recorded(colour, *read_move(text[1:], position.options.variant))
