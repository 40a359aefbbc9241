"""Everything that creates or changes a user."""

import secrets

from django.contrib import auth
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import nicks, preferences
from accounts.models import User

logged_out = Signal()
"""Sent with `user_id` once the log-in is gone. Django's own signal comes while it still works."""


class NickTaken(Exception):
    def __str__(self) -> str:
        return _("That nick is taken. Choose another.")


def create_guest(nick: str = "") -> User:
    """A guest with the given starred nick, or with a numbered one."""
    digits = 4
    while True:
        number = f"{secrets.randbelow(10**digits):0{digits}}"
        guest = User(nick=nick or nicks.GUEST_MARK + _("guest") + number, is_guest=True)
        guest.set_unusable_password()
        try:
            return _saved(guest)
        except NickTaken:
            if nick:
                raise
            digits += 1


def sign_up(nick: str, password: str, email: str = "", guest: User | None = None) -> User:
    """A new member. A guest who signs up stays the same user, and so keeps games and seats."""
    member = User.objects.get(pk=guest.pk) if guest else User()
    member.nick, member.email, member.is_guest = nick, email, False
    member.set_password(password)
    return _saved(member)


def log_in(request: HttpRequest, user: User) -> None:
    if request.user.is_authenticated and request.user != user:
        log_out(request)
    auth.login(request, user)
    if (chosen := request.session.pop(preferences.SESSION_KEY, None)) and not user.preferences:
        choose_preferences(request, chosen)


def choose_preferences(request: HttpRequest, chosen: dict[str, str]) -> None:
    if request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(preferences=chosen)
    else:
        request.session[preferences.SESSION_KEY] = chosen


def log_out(request: HttpRequest) -> None:
    user_id = request.user.pk
    auth.logout(request)
    if user_id:
        logged_out.send(User, user_id=user_id)


def _saved(user: User) -> User:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        if User.objects.called(user.nick).exists():
            raise NickTaken from None
        raise
    return user
