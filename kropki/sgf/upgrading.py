"""Finds the STOP in an import of tree version 1, which stored the server's dots as moves."""

from itertools import takewhile

from kropki.options import Variant
from kropki.position import Move
from kropki.scoring import recorded_lead
from kropki.sgf import stops
from kropki.sgf.errors import BadRecord
from kropki.sgf.grammar import parse
from kropki.sgf.properties import LETTERS
from kropki.sgf.record import record_of
from kropki.sgf.writer import write
from kropki.tree import Tree
from kropki.variants.stop import closing


def with_stops(tree: Tree) -> Tree:
    """The tree as its record would be read now, or as it is if that record would be refused."""
    if tree.options.variant is not Variant.NO_TERRITORY:
        return tree
    is_marked = any(stops.marked_stop(step.comment) for step in tree.steps)
    grounding = [] if is_marked else _grounding(tree)
    if not is_marked and not grounding:
        return tree
    root = next(parse(write(tree)))
    if isinstance(root, BadRecord):
        return tree
    if grounding:
        # Back into one node, as playdots wrote them.
        letter, nodes = LETTERS.of(grounding[0].colour), list(root.main_line())[-len(grounding) :]
        dots = [dot for node in nodes for dot in node.properties[letter]]
        nodes[0].properties, nodes[0].children = nodes[-1].properties | {letter: dots}, []
    try:
        return record_of(root).tree
    except BadRecord:
        return tree


def _grounding(tree: Tree) -> list[Move]:
    """The dots of playdots' STOP: one side's last moves, after which the other has nothing to lose.

    The way that the overtime is written is all that a stored tree shows of its site.
    """
    if not tree.facts.get("OT", "").endswith("sec / move"):
        return []
    line, children = tree.main_line(), tree.children()
    last = tree.steps[line[-1]].turn
    if not isinstance(last, Move) or recorded_lead(tree.facts.get("RE", "")) is None:
        return []

    def is_server_dot(index: int) -> bool:
        step = tree.steps[index]
        is_plain = index == line[-1] or (len(children[index]) == 1 and not step.comment)
        is_own = isinstance(step.turn, Move) and step.turn.colour is last.colour
        return is_plain and is_own and step.left is None

    steps = [tree.steps[index] for index in takewhile(is_server_dot, reversed(line))]
    moves = [step.turn for step in reversed(steps) if isinstance(step.turn, Move)]
    ringed = {dot for move in moves for ring in move.own_rings for dot in ring}
    if moves and (moves[0].realms or moves[0].dot not in ringed):
        # The player's own last move, after which the opponent pressed STOP.
        del moves[0]
    if len(moves) < 2:
        return []
    _, still_loose = closing(tree.position_at(line[-1]).board, last.colour.opponent)
    return [] if still_loose else moves
