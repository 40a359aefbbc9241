"""An account's news. It is the difference between two readings, so no lost signal can lose any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from django.utils import timezone

from games import models
from games.lobby.rotation import next_in_rotation
from games.lobby.serializers import Invitation, games_json, invitation_json
from games.models import Seat
from games.play.wire import OwnGame
from kropki import Colour
from kropki.serial import Json

# Longer than any transaction, so that a change that commits late is still seen.
_CHANGE_WINDOW = timedelta(seconds=20)


@dataclass(frozen=True)
class Standing:
    """One account's invitations and games, by id: the open ones, and those that have just ended."""

    invitations: dict[str, Invitation]
    games: dict[str, OwnGame]
    read_at: datetime = field(default_factory=timezone.now)

    def open_part(self) -> Json:
        return {
            "invitations": [each for each in self.invitations.values() if each["status"] == "open"],
            "games": [each for each in self.games.values() if not each["ending"]],
        }

    @cached_property
    def urgent(self) -> dict[str, int]:
        """Maps the id of each live game to its seq, and that of each open invitation to 0."""
        part = self.open_part()
        live = (each for each in part["games"] if "days" not in (each["time_control"] or ()))
        return {each["id"]: each.get("seq", 0) for each in (*part["invitations"], *live)}


def read_standings(before: Mapping[int, Standing]) -> dict[int, Standing]:
    """Reads these accounts again in a few queries, and loads only the games that have changed."""
    now = timezone.now()
    since = {pk: min(each.read_at, now) - _CHANGE_WINDOW for pk, each in before.items()}
    invitations, games = _read_invitations(since), _read_games(before, since)
    return {
        pk: Standing(invitations[pk], _oldest_first(games[pk], each.games), now)
        for pk, each in before.items()
    }


def find_outdated(standings: Mapping[int, Standing]) -> set[int]:
    """Returns the accounts to read again, in case the word of a change was lost.

    Live games and invitations are all checked. Correspondence games may be far more, and can wait,
    so accounts take turns to have those read.
    """
    stored: defaultdict[int, dict[str, int]] = defaultdict(dict)
    live = Seat.objects.live().filter(user__in=standings)
    for user_id, game_id, seq in live.values_list("user", "game", "game__seq"):
        stored[user_id][game_id] = seq
    offered = models.Invitation.objects.open().involving(standings)
    for pk, *user_ids in offered.values_list("pk", "inviter", "invitee"):
        for user_id in user_ids:
            stored[user_id][pk] = 0
    longest_unread = sorted(standings, key=lambda pk: standings[pk].read_at)
    due = next_in_rotation({pk: len(standings[pk].games) for pk in longest_unread})
    return due | {pk for pk, standing in standings.items() if standing.urgent != stored[pk]}


def _read_invitations(since: Mapping[int, datetime]) -> defaultdict[int, dict[str, Invitation]]:
    found: defaultdict[int, dict[str, Invitation]] = defaultdict(dict)
    recent = models.Invitation.objects.involving(since).filter(expires_at__gt=min(since.values()))
    for invitation in recent.select_related("inviter", "invitee").order_by("expires_at"):
        for user_id in filter(None, (invitation.inviter_id, invitation.invitee_id)):
            if user_id in since and invitation.expires_at > since[user_id]:
                found[user_id][invitation.pk] = invitation_json(invitation, user_id)
    return found


def _read_games(
    before: Mapping[int, Standing], since: Mapping[int, datetime]
) -> defaultdict[int, dict[str, OwnGame]]:
    own = Seat.objects.filter(user__in=before)
    seats = own.values_list("user", "game", "game__seq", "ended_at")
    running, ended = seats.filter(ended_at=None), seats.filter(ended_at__gt=min(since.values()))
    found: defaultdict[int, dict[str, OwnGame]] = defaultdict(dict)
    changed: defaultdict[str, list[int]] = defaultdict(list)
    # A union, so that each half is a short range of the index.
    for user_id, game_id, seq, ended_at in running.union(ended, all=True):
        if ended_at is None or ended_at > since[user_id]:
            if (known := before[user_id].games.get(game_id)) and known["seq"] == seq:
                found[user_id][game_id] = known
            else:
                changed[game_id].append(user_id)
    for game, state in games_json(changed) if changed else ():
        for seat in game.sides:
            if seat.user_id in changed[game.pk]:
                found[seat.user_id][game.pk] = {**state, "you": Colour(seat.colour)}
    return found


def _oldest_first(games: dict[str, OwnGame], earlier: Iterable[str]) -> dict[str, OwnGame]:
    return {pk: games[pk] for pk in earlier if pk in games} | games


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
