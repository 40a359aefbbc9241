"""Decorators for the views of one club. Each passes the user and the club in place of `club_id`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.models import Club, User
from accounts.requests import View, user_required
from clubs.services.locking import check_leader


def _requiring(check: Callable[[User, Club], None]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @user_required
        @wraps(view)
        def with_club(
            request: HttpRequest, user: User, club_id: str, **arguments: Any
        ) -> HttpResponseBase:
            club = get_object_or_404(Club.objects.accessible_to(user), pk=club_id)
            check(user, club)
            return view(request, user, club, **arguments)

        return with_club

    return decorate


def _check_class(user: User, club: Club) -> None:
    if not club.is_class:
        raise Http404


def _check_teacher(user: User, club: Club) -> None:
    _check_class(user, club)
    check_leader(user, club)


club_view = _requiring(lambda user, club: None)
"""For any guest or member for whom the club opens."""
leader_view = _requiring(check_leader)
class_view = _requiring(_check_class)
"""For a class's pupils and teachers."""
teacher_view = _requiring(_check_teacher)
