"""What a token may do at a table, on the socket and over HTTP alike."""

from accounts.authentication import MissingScope
from accounts.models import Token
from accounts.models.token import Scope
from games.play import commands
from games.play.refusals import GameRefusal


def check_may_send(token: Token, request: commands.Request, *, is_rated: bool) -> None:
    if not token.allows(Scope.PLAY):
        raise MissingScope(Scope.PLAY)
    if is_rated and not token.user.is_bot and isinstance(request, commands.Move | commands.Stop):
        raise GameRefusal("bots-only")
