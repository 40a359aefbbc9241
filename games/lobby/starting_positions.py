"""Storing the positions that games start from."""

from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from games.models import StartingPosition
from games.models.starting_position import ID_LENGTH
from games.play.refusals import GameRefusal
from kropki import Options
from kropki.notation import write_points
from kropki.position import Position
from kropki.serial import realms_json
from kropki.tree import ROOT, Step, Tree
from kropki.tree_json import packed

# Enough to fill the largest board.
MAX_STEPS = 3000
UNUSED_LIFETIME = timedelta(days=7)


def store(tree: Tree, reached: Position) -> StartingPosition:
    """Stores the position that the tree's last step reaches, without comments, marks or names."""
    if reached.stopped or not reached.board.free:
        raise GameRefusal("position-is-over")
    line = _line_to_last_step(tree)
    if len(line.steps) > MAX_STEPS + 1:
        raise GameRefusal("line-too-long", count=MAX_STEPS)
    board, options, stored_line = reached.board, line.options, packed(line)
    columns = {
        "line": stored_line,
        "chosen_at": timezone.now(),
        "variant": options.variant,
        "width": options.width,
        "height": options.height,
        "blue_dots": write_points(board.grid.points(board.dots.blue)),
        "red_dots": write_points(board.grid.points(board.dots.red)),
        "realms": realms_json(placed.realm for placed in (*board.covered, *board.outermost)),
        "to_move": reached.to_move,
    }
    digest = sha256(stored_line).hexdigest()[:ID_LENGTH]
    return StartingPosition.objects.update_or_create(id=digest, defaults=columns)[0]


def delete_unused_positions() -> None:
    old = StartingPosition.objects.filter(chosen_at__lt=timezone.now() - UNUSED_LIFETIME)
    # Other apps' rows may hold one too.
    unused = {each.name: None for each in StartingPosition._meta.related_objects}
    old.filter(**unused).delete()


def _line_to_last_step(tree: Tree) -> Tree:
    options = Options(tree.options.variant, tree.options.width, tree.options.height)
    line = Tree.starting(options, tree.set_up, tree.steps[ROOT].to_move)
    steps, index = [], len(tree.steps) - 1
    while index != ROOT:
        steps.append(tree.steps[index])
        index = tree.steps[index].parent
    for parent, step in enumerate(step for step in reversed(steps) if step.change):
        line.steps.append(Step(parent, step.turn, step.score, step.to_move, set_up=step.set_up))
    return line
