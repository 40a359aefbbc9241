"""Sample studies, imports and tries at puzzles."""

from games.history.imports import store_all
from games.history.trees import tree_of
from games.models import Game
from kropki.marks import Mark, Shape, normalised
from kropki.position import Move
from kropki.sgf.digest import read_games
from kropki.sgf.writer import write
from kropki.tree import Tree
from kropki_site.demo.cast import Cast
from puzzles import progress, stream
from puzzles.models import Solver
from studies import services as studies
from studies.rows import Content


def study(cast: Cast, game: Game) -> None:
    """Saves the game with notes as the host's study, and imports that as if from a file."""
    tree = _annotated(tree_of(game))
    studies.create(cast.host, f"Demo study: {game.title}", Content.of(tree), game.title)
    tree.facts |= {"PB": "Blue-demo", "PW": "Red-demo", "EV": "Demo import"}
    list(store_all(read_games("demo.sgf", write(tree)), cast.host))


def try_puzzles(cast: Cast) -> None:
    for player in cast.players[:3]:
        solver = Solver.objects.create(user=player)
        for is_right in (True, True, False, True, False, True, True):
            if puzzle := stream.next_puzzle(solver):
                progress.record_attempt(solver.pk, puzzle, is_solved=is_right, is_clean=is_right)
                solver.refresh_from_db()


def _annotated(tree: Tree) -> Tree:
    """Marks each capture, and adds the variation in which the other side takes its point first."""
    tree.amend(-1, comment="A sample study. Go back to a capture to see marks and a variation.")
    for index, step in enumerate(tree.steps[:]):
        if isinstance(move := step.turn, Move) and move.own_rings:
            ring = [Mark(dot, Shape.TRIANGLE) for dot in move.own_rings[0] if dot != move.dot]
            marks = normalised([*ring, Mark(move.dot, label="A")])
            tree.amend(index, comment="A closes the marked ring.", marks=marks)
            fork = tree.steps[step.parent].parent
            before = tree.position_at(fork)
            parry = before.judge_move(before.to_move, move.dot)
            added = tree.add(fork, parry, before.after(parry))
            tree.amend(added, comment="This takes the point that the ring needs.")
    return tree
