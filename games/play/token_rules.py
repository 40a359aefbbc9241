"""What a token may do at a table, on the socket and over HTTP alike."""

from accounts.models import Token
from games.play import commands
from games.play.refusals import GameRefusal
from realtime.messages import Request, check_scope


def check_may_send(token: Token, request: Request, *, is_rated: bool) -> None:
    check_scope(token, request)
    if is_rated and not token.user.is_bot and isinstance(request, commands.Move | commands.Stop):
        raise GameRefusal("bots-only")
