"""The puzzles that a visitor or a guest has tried count for the account that they log in to."""

from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.data_registry import UserColumn, register, table
from accounts.models import User
from kropki.serial import Json
from puzzles.models import FirstTry, Solver
from puzzles.progress import absorb
from puzzles.solvers import visitor_of


def _progress(solvers: QuerySet[Solver]) -> Json:
    tries = table("puzzle_tries", "puzzle", "is_right", "rating_change", "is_mastered", "tried_at")
    return table("puzzle_progress")(solvers) | tries(FirstTry.objects.filter(solver__in=solvers))


def _merge_guest(guest: User, member: User) -> None:
    _give(Solver.objects.filter(user=guest), member)


def _merge_visitor(request: HttpRequest, user: User, **signal: Any) -> None:
    if visitor_of(request).exists():
        _give(visitor_of(request), user)


@transaction.atomic
def _give(solvers: QuerySet[Solver], user: User) -> None:
    if (given := solvers.select_for_update().first()) is None:
        return
    if own := Solver.objects.select_for_update().filter(user=user).first():
        absorb(own, given)
    else:
        solvers.update(user=user)


register(UserColumn(Solver, "user", export=_progress, merge=_merge_guest))
user_logged_in.connect(_merge_visitor)
