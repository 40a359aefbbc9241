"""Log-ins and tokens that have ended, whose sockets must close."""

from datetime import timedelta

from django.dispatch import receiver
from django.utils import timezone

from accounts.models import Token, User
from accounts.services import identity, tokens
from realtime.consumer import CLOSE_LOGGED_OUT
from realtime.hub import hub
from realtime.relay import Topic
from realtime.sockets import OpenSocket
from runtime import database, timestamps
from runtime.background import spawn

_LOG_OUT_WINDOW = timedelta(minutes=1)

_LogOuts = list[tuple[int, int]]
"""The id of each user who lost a log-in, and when that was."""


@receiver(identity.sockets_closed)
def _on_logged_out(user_id: int, **signal: object) -> None:
    _LOGGED_OUT.publish([(user_id, timestamps.now_ms())])


@receiver([identity.sockets_closed, tokens.tokens_revoked])
def _on_tokens_changed(**signal: object) -> None:
    TOKENS_CHANGED.publish()


async def find_log_outs() -> None:
    """Polls for log-outs that this process was not told of, and closes their sockets."""
    if hub.sockets and (log_outs := await database.read(_recent_log_outs)):
        _close_opened_before(log_outs)


async def check_tokens() -> None:
    """Closes the sockets whose token is gone, or whose account has a new nick or is now a bot."""
    if not (opened_with := {socket: socket.token for socket in hub.sockets if socket.token}):
        return
    token_ids = {token.pk for token in opened_with.values()}
    usable = await database.read(Token.objects.usable().in_bulk, token_ids)
    for socket, token in opened_with.items():
        if token.pk not in usable or str(usable[token.pk].user) != str(token.user):
            _close(socket)
    if in_use := [pk for pk, token in usable.items() if tokens.is_use_unrecorded(token)]:
        await database.write(tokens.record_use, in_use)


def _recent_log_outs() -> _LogOuts:
    # Not later ones: they are from before the system's clock was set back.
    now = timezone.now()
    users = User.objects.filter(sockets_closed_at__range=(now - _LOG_OUT_WINDOW, now))
    rows = users.values_list("pk", "sockets_closed_at")
    return [(pk, timestamps.from_datetime(at)) for pk, at in rows if at]


def _close_opened_before(log_outs: _LogOuts) -> None:
    """A program stays connected when its owner logs out of a browser."""
    logged_out_at = dict(log_outs)
    for socket in hub.sockets:
        if not socket.token and socket.opened_at <= logged_out_at.get(socket.user_id or 0, 0):
            _close(socket)


def _close(socket: OpenSocket) -> None:
    socket.deauthenticate()
    spawn(socket.close(CLOSE_LOGGED_OUT))


TOKENS_CHANGED = Topic("tokens")
_LOGGED_OUT = Topic("logged-out", _close_opened_before)
