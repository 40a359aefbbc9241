"""Becoming a guest or a member, and logging in and out."""

import secrets

from django.contrib import auth
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import nicks, preferences
from accounts.models import User

sockets_closed = Signal()
"""Sent with `user_id` after the commit, so that this process need not wait to find it out."""

guest_left = Signal()
"""Sent with `user` when a guest's only log-in ends, by logging out or in as somebody else."""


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
    member.nick, member.unconfirmed_email, member.is_guest = nick, email, False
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
    if not user_id:
        return
    # Read again, since the account may just have been deleted.
    if guest := User.objects.filter(pk=user_id, is_guest=True).first():
        guest_left.send(User, user=guest)
    close_sockets(user_id)


def close_sockets(user_id: int) -> None:
    """A socket keeps the user that opened it. Those whose log-in still holds just reconnect."""
    User.objects.filter(pk=user_id).update(sockets_closed_at=timezone.now())
    transaction.on_commit(lambda: sockets_closed.send(User, user_id=user_id))


def set_password(member: User, password: str) -> None:
    """Ends all the member's log-ins, since each is signed with the old password's hash."""
    member.set_password(password)
    member.save(update_fields=["password"])
    close_sockets(member.pk)


def rename(user: User, nick: str) -> None:
    user.nick = nick
    _saved(user, update_fields=["nick", "nick_key"])
    close_sockets(user.pk)


def note_visit(user: User) -> None:
    User.objects.filter(pk=user.pk).update(seen_on=timezone.localdate())


def _saved(user: User, update_fields: list[str] | None = None) -> User:
    try:
        with transaction.atomic():
            user.save(update_fields=update_fields)
    except IntegrityError:
        if User.objects.called(user.nick).exists():
            raise NickTaken from None
        raise
    return user
