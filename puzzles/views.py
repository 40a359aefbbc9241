from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import rate_limits
from accounts.authentication import authenticated_user
from accounts.requests import ajax_view
from games import labels
from games.history.files import file_response
from games.sharing.card_picture import Card
from games.sharing.cards import card_view
from kropki.diagram import Diagram
from kropki.puzzles.puzzle import Theme
from kropki.puzzles.referees.base import Status
from kropki.serial import Json
from kropki.tree import ROOT
from kropki.tree_json import tree_json
from puzzles import answers, stream
from puzzles.labels import THEMES
from puzzles.models import Puzzle, Solver
from puzzles.progress import puzzle_attempted, record_attempt
from puzzles.solvers import solver_of, stored_solver_of
from puzzles.wire import PuzzleData
from runtime.json_input import parse

MISSED = "missed"
"""Practice is of a theme, of this, or with no name of the whole stream."""


@require_safe
@never_cache
def next_puzzle(request: HttpRequest) -> HttpResponse:
    solver, practice = solver_of(request), _practice(request)
    # PostgreSQL refuses a NUL, which no id has.
    after = "".join(filter(str.isalnum, request.GET.get("after", "")))
    if practice == MISSED:
        return _page(request, solver, stream.next_missed(solver, after))
    return _page(request, solver, stream.next_puzzle(solver, practice, after))


@require_safe
@never_cache
def daily(request: HttpRequest) -> HttpResponse:
    return _page(request, solver_of(request), Puzzle.objects.daily())


@require_safe
@never_cache
def puzzle(request: HttpRequest, puzzle_id: str) -> HttpResponse:
    return _page(request, solver_of(request), get_object_or_404(Puzzle, pk=puzzle_id))


@require_safe
def file(request: HttpRequest, puzzle_id: str, kind: str) -> HttpResponse:
    found = get_object_or_404(Puzzle, pk=puzzle_id)
    tree = found.problem.tree
    tree.amend(ROOT, comment=_task_of(found))
    return file_response(request, tree, f"{gettext('Puzzle')} {found.pk}", kind)


@card_view
def card(request: HttpRequest, puzzle_id: str) -> Card:
    """Without the theme, which would hint at the solution."""
    found = get_object_or_404(Puzzle, pk=puzzle_id)
    tree = found.problem.tree
    rules = labels.VARIANTS[tree.options.variant]
    return Card(Diagram.at(tree, ROOT), gettext("Puzzle"), str(rules), result=_task_of(found))


def _task_of(puzzle: Puzzle) -> str:
    return f"{gettext('You are Blue.')} {puzzle.goal}"


@ajax_view
def answer(request: HttpRequest, puzzle_id: str) -> HttpResponse:
    rate_limits.hit("puzzle_moves", rate_limits.client_ip(request))
    question = parse(answers.Question, request.body)
    found = get_object_or_404(Puzzle, pk=puzzle_id)
    data = answers.answer(found, question)
    is_solved, is_helped = data["status"] == Status.SOLVED, data["status"] == "shown"
    if data["status"] != Status.RIGHT:
        solver_id = stored_solver_of(request).pk
        first = record_attempt(solver_id, found, is_solved=is_solved, is_clean=question.is_clean)
        data["rating_change"], data["standing"] = first.rating_change, _standing(first.solver)
    if user := authenticated_user(request):
        heard = puzzle_attempted.send(
            Puzzle, user=user, puzzle=found, is_solved=is_solved, is_helped=is_helped
        )
        if notes := [note for _, note in heard if note]:
            data["note"] = notes[0]
    return JsonResponse(data)


def _practice(request: HttpRequest) -> str:
    practice = request.GET.get("practice", "")
    if practice not in ("", MISSED, *Theme):
        raise Http404
    return practice


def _page(request: HttpRequest, solver: Solver, shown: Puzzle | None) -> HttpResponse:
    practice, tries = _practice(request), stream.first_tries_of(solver)
    standing = _standing(solver)
    context = {
        "practice": practice,
        "practised_theme": THEMES.get(practice),  # type: ignore[call-overload]
        "standing": standing,
        "is_newcomer": not solver.games,
        "themes": [
            (theme, label, standing[theme]) for theme, label in THEMES.items() if theme in standing
        ],
    }
    if shown:
        query = {"practice": practice} if practice else {}
        context |= {
            "puzzle": shown,
            "theme": THEMES[shown.problem.theme],
            "is_daily": shown == Puzzle.objects.daily(),
            "next_url": reverse("puzzles:next", query=query | {"after": shown.pk}),
            "puzzle_data": PuzzleData(
                tree=tree_json(shown.problem.tree),
                moves=shown.problem.goal.moves,
                url=reverse("puzzles:puzzle", args=[shown.pk], query=query),
                answer_url=reverse("puzzles:answer", args=[shown.pk]),
                is_rated=not tries.filter(puzzle=shown).exists(),
            ),
        }
    return render(request, "puzzles/page.html", context)


def _standing(solver: Solver) -> Json:
    tries = stream.first_tries_of(solver)
    totals = Puzzle.objects.values_list("theme").annotate(Count("pk"))
    solved = dict(tries.filter(is_mastered=True).values_list("puzzle__theme").annotate(Count("pk")))
    by_theme = {
        theme: gettext("%(solved)s of %(total)s") % {"solved": solved.get(theme, 0), "total": total}
        for theme, total in totals
    }
    return {
        **by_theme,
        "rating": solver.formatted,
        "streak": solver.streak,
        "best_streak": solver.best_streak,
        "days": solver.day_streak,
        "missed": tries.filter(is_mastered=False).count(),
    }
