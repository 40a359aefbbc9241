"""Log-ins and tokens that have ended, whose sockets must close."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from accounts.models import Token, User
from accounts.services import tokens
from realtime.consumer import CLOSE_LOGGED_OUT, BaseConsumer
from runtime import database, timestamps
from runtime.background import spawn

_LOG_OUT_WINDOW = timedelta(minutes=1)


def recent_log_outs() -> dict[int, int]:
    """Maps the id of each user who lost a log-in within the last minute to when that was."""
    # Not later ones: they are from before the system's clock was set back.
    now = timezone.now()
    users = User.objects.filter(sockets_closed_at__range=(now - _LOG_OUT_WINDOW, now))
    rows = users.values_list("pk", "sockets_closed_at")
    return {pk: timestamps.from_datetime(at) for pk, at in rows if at}


def close_opened_before(sockets: Collection[BaseConsumer], logged_out_at: dict[int, int]) -> None:
    """A program stays connected when its owner logs out of a browser."""
    for socket in sockets:
        if not socket.token and socket.opened_at <= logged_out_at.get(socket.user_id or 0, 0):
            _close(socket)


async def check_tokens(sockets: Collection[BaseConsumer]) -> None:
    """Closes the sockets whose token is gone, or whose account has a new nick or is now a bot."""
    if not (opened_with := {socket: socket.token for socket in sockets if socket.token}):
        return
    token_ids = {token.pk for token in opened_with.values()}
    usable = await database.read(Token.objects.usable().in_bulk, token_ids)
    for socket, token in opened_with.items():
        if token.pk not in usable or str(usable[token.pk].user) != str(token.user):
            _close(socket)
    if in_use := [pk for pk, token in usable.items() if tokens.is_use_unrecorded(token)]:
        await database.write(tokens.record_use, in_use)


def _close(socket: BaseConsumer) -> None:
    socket.deauthenticate()
    spawn(socket.close(CLOSE_LOGGED_OUT))
