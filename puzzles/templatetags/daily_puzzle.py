from django import template
from django.template import RequestContext

from games.history import pictures
from kropki.diagram import Diagram
from kropki.serial import Json
from kropki.tree import ROOT
from puzzles.models import Puzzle
from puzzles.solvers import solver_of
from puzzles.stream import first_tries_of

register = template.Library()


@register.inclusion_tag("puzzles/daily.html", takes_context=True)
def daily_puzzle(context: RequestContext) -> Json:
    if (puzzle := Puzzle.objects.daily()) is None:
        return {}
    solver, problem = solver_of(context.request), puzzle.problem
    return {
        "puzzle": puzzle,
        "picture": pictures.svg(Diagram.of(problem.position, marks=problem.tree.steps[ROOT].marks)),
        "is_solved": first_tries_of(solver).filter(puzzle=puzzle, is_mastered=True).exists(),
        "days": solver.day_streak,
    }
