"""What no player can do, for `Server.backstage`: odd set-ups, short clocks, a look at the rows."""

from accounts.models import User
from games import commands, instants
from games.models import Event, Game
from games.services import play
from games.services.start import start_game
from kropki import Colour
from kropki.colours import ByColour


def start(blue, red, options, control=None, dots=None):
    players = ByColour(User.objects.get(nick=blue), User.objects.get(nick=red))
    return start_game(options, control, players, instants.now(), dots).pk


def stored(game_id):
    game = Game.objects.values().get(pk=game_id)
    return game, Event.between(game_id, 0, game["seq"])


def games_of(nick):
    return list(Game.objects.filter(seats__user__nick=nick).values_list("pk", flat=True))


def move(game_id, colour, position, text):
    """Commits a move and tells no server, as if the news of it had been lost."""
    command = commands.Move(id=f"backstage {position}", position=position, move=text)
    play.submit(game_id, Colour(colour), command, instants.now())
