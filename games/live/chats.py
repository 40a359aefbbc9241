"""Who the chats of the lobby and of tables are for."""

from django.dispatch import receiver

from chat import access, services
from chat.access import Audience
from chat.models import Line
from games import notifications
from games.live.lobby_room import lobby
from games.models import Game
from games.play.presence import TABLE_KIND, room_of
from kropki import Colour
from realtime.rooms import split_key


def _table_audience(game_id: str) -> Audience | None:
    game = Game.objects.played_here().filter(pk=game_id)
    if not (seats := game.values_list("seats__user", "seats__colour", "ended_at")):
        return None
    players = {user_id: colour for user_id, colour, _ in seats if user_id}
    return Audience(players, hides_spectators=not any(ended_at for *_, ended_at in seats))


@receiver(services.line_stored)
def _tell_opponent(line: Line, **signal: object) -> None:
    kind, game_id = split_key(line.chat_id)
    if kind == TABLE_KIND and line.colour:
        notifications.tell_of_chat(game_id, Colour(line.colour), line.command)


access.register(lobby.kind, lambda room_id: Audience())
access.register(TABLE_KIND, _table_audience)
services.delete_with(Game, lambda game: room_of(game.pk))
