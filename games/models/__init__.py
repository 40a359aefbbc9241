from games.models.correspondence import PrivateBoard, Vacation
from games.models.dump import DumpRevision
from games.models.event import Event, PackedEvents
from games.models.game import Computer, Departure, Game, Seat, Source
from games.models.imported import Import
from games.models.invitation import Invitation
from games.models.lobby import BusyHour, FeaturedGame, LastTerms, OtherNick, Seek
from games.models.outage import Outage
from games.models.rated_game import RatedGame
from games.models.starting_position import StartingPosition
from games.models.terms import Terms
from games.models.totals import HeadToHead, Total

__all__ = [
    "BusyHour",
    "Computer",
    "Departure",
    "DumpRevision",
    "Event",
    "FeaturedGame",
    "Game",
    "HeadToHead",
    "Import",
    "Invitation",
    "LastTerms",
    "OtherNick",
    "Outage",
    "PackedEvents",
    "PrivateBoard",
    "RatedGame",
    "Seat",
    "Seek",
    "Source",
    "StartingPosition",
    "Terms",
    "Total",
    "Vacation",
]
