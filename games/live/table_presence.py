"""Who is at each table, as each person there may know it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from accounts.models.privacy import Concealment
from games.live.wire import Presence
from games.models import Game, Seat
from kropki import Colour
from realtime.visitors import Visitor

MAX_WATCHERS_NAMED = 20


class _SeatStatus(NamedTuple):
    nick: str | None = None
    is_bot: bool | None = None
    away_since: int | None = None
    is_live: bool = False
    """In a live game an absence can lose the game, so it is never concealed."""
    has_ended: bool = False


class Attendance:
    """Reads the seats of some tables, and what their visitors conceal, in a database thread."""

    def __init__(self, visitors: Mapping[str, list[Visitor]]) -> None:
        """`visitors` are by game."""
        self._visitors, self._seats = visitors, _seats_of(visitors)
        self._concealable = {
            game_id: {
                each.user_id
                for each in present
                if each.user_id
                and not self._seats[game_id].get(each.role or "", _SeatStatus()).is_live
            }
            for game_id, present in visitors.items()
        }
        ended = [
            pk for pk, seats in self._seats.items() if any(it.has_ended for it in seats.values())
        ]
        # A player has pressed "Go over it together".
        joined = Game.objects.filter(pk__in=ended, shared_study__members__isnull=False)
        self._gone_over = set(joined.values_list("pk", flat=True))
        self._concealment = Concealment(set[int]().union(*self._concealable.values()))

    def seen_by(
        self, game_id: str, viewer_ids: Collection[int | None]
    ) -> dict[int | None, Presence]:
        concealing = self._concealment.concealing_among(self._concealable[game_id])
        messages: dict[frozenset[int], Presence] = {}
        found = {}
        for viewer_id in viewer_ids:
            hidden = frozenset(pk for pk in concealing if self._concealment.hides(pk, viewer_id))
            if hidden not in messages:
                shown = [each for each in self._visitors[game_id] if each.user_id not in hidden]
                messages[hidden] = _presence(
                    shown, self._seats[game_id], game_id in self._gone_over
                )
            found[viewer_id] = messages[hidden]
        return found


def _seats_of(game_ids: Collection[str]) -> defaultdict[str, dict[str, _SeatStatus]]:
    """Maps a game's id to its seats, by colour."""
    seats: defaultdict[str, dict[str, _SeatStatus]] = defaultdict(dict)
    # Nicks are not the visitors', because a socket keeps the nick that it was opened with.
    columns = "user__nick", "user__is_bot", "away_since", "ended_at", "is_correspondence"
    for row in Seat.objects.filter(game__in=list(game_ids)).values_list("game", "colour", *columns):
        game_id, colour, nick, is_bot, away_since, ended_at, is_correspondence = row
        is_live = not (ended_at or is_correspondence)
        away_since = away_since if is_live else None
        seats[game_id][colour] = _SeatStatus(nick, is_bot, away_since, is_live, bool(ended_at))
    return seats


def _presence(
    visitors: list[Visitor], seats: dict[str, _SeatStatus], is_gone_over: bool
) -> Presence:
    spectators = [visitor.nick for visitor in visitors if not visitor.role]
    nicks = sorted({nick for nick in spectators if nick})
    roles = {visitor.role for visitor in visitors}
    is_blue_here, is_red_here = Colour.BLUE in roles, Colour.RED in roles
    blue, red = (seats.get(side, _SeatStatus()) for side in Colour)
    bots = {each.nick for each in visitors if each.is_bot}
    bots |= {seat.nick for seat in seats.values() if seat.is_bot}
    named = dict.fromkeys([blue.nick, red.nick, *nicks[:MAX_WATCHERS_NAMED]])
    return {
        "type": "presence",
        "blue": is_blue_here,
        "red": is_red_here,
        "watching": len(nicks) + spectators.count(None),
        "watchers": nicks[:MAX_WATCHERS_NAMED],
        "away_since": {
            "blue": None if is_blue_here else blue.away_since,
            "red": None if is_red_here else red.away_since,
        },
        "nicks": {"blue": blue.nick, "red": red.nick},
        "bots": [nick for nick in named if nick and nick in bots],
        "is_gone_over": is_gone_over,
    }
