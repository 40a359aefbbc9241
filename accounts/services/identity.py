"""Becoming a guest or a member, and logging in and out."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from django.contrib import auth
from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import data_registry, links, locales, nicks, preferences
from accounts.authentication import FORMER_GUEST, authenticated_user, authenticated_user_id
from accounts.models import DeletedAccount, User
from accounts.services import tokens
from kropki.sentences import gettext_noop
from runtime.errors import Refusal

_GUEST_REPEAT_WINDOW = timedelta(minutes=10)

sockets_closed = Signal()
"""Sent with `user_id` after the commit, so that this process closes theirs at once."""

session_key_changed = Signal()
"""Sent with `old_key` and `new_key` when a log-in goes on under a new session key."""

guest_left = Signal()
"""Sent with `user` when a guest's only log-in ends. It ends what did not follow them."""


class NickTaken(Refusal):
    code = "nick-taken"
    text = gettext_noop("That nick is taken. Choose another.")


def create_guest(nick: str = "", command_id: UUID | None = None) -> User:
    """Creates a guest with the given starred nick, or with a numbered one."""
    digits = 4
    while True:
        number = f"{secrets.randbelow(10**digits):0{digits}}"
        guest = User(nick=nick or nicks.GUEST_MARK + _("guest") + number, is_guest=True)
        guest.last_command_id = command_id
        guest.set_unusable_password()
        try:
            return save_with_new_nick(guest)
        except NickTaken:
            if nick:
                raise
            digits += 1


def guest_made_by(command_id: UUID | None) -> User | None:
    """The guest that a form has just made. After a while, that form no longer logs anyone in."""
    guests = User.objects.filter(last_command_id=command_id, is_guest=True)
    if command_id is None or (guest := guests.first()) is None:
        return None
    if guest.is_active and guest.joined_at > timezone.now() - _GUEST_REPEAT_WINDOW:
        return guest
    guests.update(last_command_id=None)
    return None


def sign_up(
    nick: str,
    password: str,
    email: str = "",
    guest: User | None = None,
    after_save: Callable[[User], object] | None = None,
    command_id: UUID | None = None,
) -> User:
    """Creates a member. A guest who signs up stays the same user, and so keeps games and seats.

    `after_save` is called with the member in the same transaction. Raises `NickTaken`.
    """
    member = User.objects.get(pk=guest.pk) if guest else User()
    member.nick, member.unconfirmed_email, member.is_guest = nick, email, False
    member.last_command_id = command_id
    # Hashing is slow, and on SQLite moves would wait for a transaction that included it.
    member.set_password(password)
    with transaction.atomic():
        # Locked, so that a guest whose form comes twice at once signs up once.
        if guest and not User.objects.select_for_update(no_key=True).get(pk=guest.pk).is_guest:
            raise NickTaken
        save_with_new_nick(member)
        if after_save:
            after_save(member)
    return member


def log_in(request: HttpRequest, user: User) -> None:
    """Logs the browser in. What it has made as a visitor or as a guest becomes the user's.

    A pupil inherits nothing from a guest, whose games and chat are public.
    """
    before, old_key = authenticated_user(request), request.session.session_key
    chosen = request.session.pop(preferences.SESSION_KEY, None)
    if before and before != user and not before.is_guest:
        log_out(request)
    auth.login(request, user)
    if before and before.is_guest:
        request.session[FORMER_GUEST] = before.pk
        _announce_new_key(request, old_key)
        if before != user:
            chosen = before.preferences
            if not user.is_pupil:
                data_registry.merge(before, user)
            _leave(before.pk)
    locales.adopt_from_browser(request, user)
    if chosen and not user.preferences:
        save_preferences(request, chosen)


def save_preferences(request: HttpRequest, chosen: dict[str, str]) -> None:
    if user := authenticated_user(request):
        User.objects.filter(pk=user.pk).update(preferences=chosen)
    else:
        request.session[preferences.SESSION_KEY] = chosen


def log_out(request: HttpRequest) -> None:
    user_id = authenticated_user_id(request)
    auth.logout(request)
    if user_id:
        _leave(user_id)


def renew_log_in(request: HttpRequest, member: User) -> None:
    """Keeps this browser logged in after a new password, under a key that no copy of it has."""
    old_key = request.session.session_key
    auth.update_session_auth_hash(request, member)
    _announce_new_key(request, old_key)


def close_sockets(user_id: int) -> None:
    """Closes the user's sockets in every process. Those whose log-in still holds reconnect."""
    User.objects.filter(pk=user_id).update(sockets_closed_at=timezone.now())
    transaction.on_commit(lambda: sockets_closed.send(User, user_id=user_id))


def set_password(
    member: User, password: str, after_save: Callable[[], object] | None = None
) -> None:
    """Stores a new password, and ends all the member's mailed links, log-ins and tokens.

    `after_save` is called in the same transaction, which begins once the hash is made.
    """
    member.set_password(password)
    with transaction.atomic():
        member.save(update_fields=["password"])
        links.revoke(member)
        tokens.revoke(member)
        close_sockets(member.pk)
        if after_save:
            after_save()


def rename(user: User, nick: str) -> None:
    if not user.is_guest:
        user.former_nicks.get_or_create(nick_key=user.nick_key)
    user.nick = nick
    columns = ["nick", "nick_key", "nick_skeleton", "search_key", "has_twin_nick"]
    save_with_new_nick(user, update_fields=columns)
    close_sockets(user.pk)


def record_visit(user: User) -> None:
    User.objects.filter(pk=user.pk).update(seen_on=timezone.now().date())


def _announce_new_key(request: HttpRequest, old_key: str | None) -> None:
    # Saved first, or `users_of_log_ins` could find the new key with the old log-in.
    request.session.save()
    session_key_changed.send(User, old_key=old_key, new_key=request.session.session_key)


def _leave(user_id: int) -> None:
    # Read again, since the account may just have been deleted.
    if guest := User.objects.filter(pk=user_id, is_guest=True).first():
        User.objects.filter(pk=user_id).update(last_command_id=None)
        guest_left.send(User, user=guest)
    close_sockets(user_id)


def save_with_new_nick(user: User, update_fields: list[str] | None = None) -> User:
    """Saves the user, or raises `NickTaken` if the nick or a look-alike is taken or reserved."""
    holders = User.objects.with_similar_nick(user.nick)
    user.has_twin_nick = False
    try:
        with transaction.atomic():
            user.save(update_fields=update_fields)
            # After the save, which waits for a deletion of the nick's holder that is under way.
            is_reserved = DeletedAccount.objects.reserving(user.nick).exists()
            if is_reserved or holders.exclude(pk=user.pk).exists():
                raise NickTaken
    except IntegrityError:
        if holders.exists():
            raise NickTaken from None
        raise
    return user
