"""An account's news. It is the difference between two readings, so no lost signal can lose any."""

from collections import defaultdict
from collections.abc import Iterator, Set
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from games import models
from games.lobby.serializers import Invitation, games_json, invitation_json
from games.models import Game, Seat
from games.play.wire import GameState, OwnGame
from kropki import Colour
from kropki.serial import Json

# Longer than any transaction, so that a change that commits late is still seen.
_CHANGE_WINDOW = timedelta(seconds=20)


class Standing(NamedTuple):
    """One account's invitations and games, by id: the open ones, and those that have just ended."""

    invitations: dict[str, Invitation]
    games: dict[str, OwnGame]

    def open_part(self) -> Json:
        return {
            "invitations": [each for each in self.invitations.values() if each["status"] == "open"],
            "games": [each for each in self.games.values() if not each["ending"]],
        }


class StandingsReader:
    """Reads any number of accounts in a few queries, and loads only the games that have changed."""

    def __init__(self) -> None:
        self.games: dict[str, tuple[Game, GameState]] = {}
        self._read_at: datetime | None = None

    def read(self, user_ids: Set[int]) -> defaultdict[int | None, Standing]:
        now = timezone.now()
        since = min(self._read_at or now, now) - _CHANGE_WINDOW
        found: defaultdict[int | None, Standing] = defaultdict(lambda: Standing({}, {}))
        own = Q(inviter__in=user_ids) | Q(invitee__in=user_ids)
        recent = models.Invitation.objects.filter(own, expires_at__gt=since).order_by("expires_at")
        for invitation in recent.select_related("inviter", "invitee"):
            for user_id in filter(None, (invitation.inviter_id, invitation.invitee_id)):
                found[user_id].invitations[invitation.pk] = invitation_json(invitation, user_id)
        self._load_games(user_ids, since)
        for game, state in self.games.values():
            for seat in game.sides:
                found[seat.user_id].games[game.pk] = {**state, "you": Colour(seat.colour)}
        self._read_at = now
        return found

    def _load_games(self, user_ids: Set[int], since: datetime) -> None:
        seats = Seat.objects.filter(user__in=user_ids).values_list("game", "game__seq")
        # A union, so that each half is a short range of the index.
        seqs = dict(seats.filter(ended_at=None).union(seats.filter(ended_at__gt=since)))
        same = {pk: each for pk, each in self.games.items() if each[1]["seq"] == seqs.get(pk)}
        changed = games_json(stale) if (stale := seqs.keys() - same.keys()) else []
        self.games = same | {game.pk: (game, state) for game, state in changed}


def news_between(before: Standing, after: Standing) -> Iterator[Json]:
    for pk, invitation in after.invitations.items():
        if pk not in before.invitations:
            yield {"type": "invitation", "invitation": invitation}
        was_open = pk not in before.invitations or before.invitations[pk]["status"] == "open"
        if was_open and invitation["status"] != "open":
            yield {"type": "invitation-closed", "invitation": invitation}
    # A deleted account takes its invitations with it.
    for pk, invitation in before.invitations.items():
        if pk not in after.invitations and invitation["status"] == "open":
            yield {"type": "invitation-closed", "invitation": {**invitation, "status": "cancelled"}}
    yield from _game_news(before, after)


def _game_news(before: Standing, after: Standing) -> Iterator[Json]:
    for pk, game in after.games.items():
        earlier = before.games.get(pk)
        if earlier is None:
            yield {"type": "game-started", "game": game}
        if game["ending"]:
            if not (earlier and earlier["ending"]):
                yield {"type": "game-ended", "game": game}
        elif earlier and (
            game["position"] != earlier["position"] or game["offer"] != earlier["offer"]
        ):
            yield {"type": "turn", "game": game}
