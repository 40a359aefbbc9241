from games.models.game import Event, Game, Seat
from games.models.invitation import Invitation
from games.models.terms import Terms
from games.models.worker import Worker

__all__ = ["Event", "Game", "Invitation", "Seat", "Terms", "Worker"]
