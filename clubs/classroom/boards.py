"""The teacher's view of a lesson: every board, and who is at none."""

from datetime import timedelta
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import Club
from clubs.classroom.games import running_games
from clubs.pupils.names import real_names
from games.lobby.small_boards import live_board
from games.models import Game, Seat

RESULT_SHOWN_FOR = timedelta(minutes=45)


class Side(NamedTuple):
    seat: Seat
    name: str
    """A pupil's real name."""


def parts_of(club: Club) -> dict[str, str]:
    """Markup by section, and by `board:<game>`, so that a move resends one board."""
    names = real_names(club)
    ended = Seat.objects.filter(
        user__classroom=club, ended_at__gt=timezone.now() - RESULT_SHOWN_FOR
    )
    finished = Game.objects.filter(pk__in=ended.values("game")).counted().order_by("-ended_at")
    games = [*running_games(club).with_players()]
    busy = {seat.user_id for game in games for seat in game.sides}
    # Each pupil's last result, until they play again.
    shown = set(busy)
    for game in finished.with_players()[: 2 * len(names)]:
        if pupils := {seat.user_id for seat in game.sides if seat.user_id in names} - shown:
            games.append(game)
            shown |= pupils
    online = set(club.pupils.filter(last_visit__is_online=True).values_list("pk", flat=True))
    context = {
        "club": club,
        "games": [
            (game, [Side(seat, names.get(seat.user_id or 0, "")) for seat in game.sides])
            for game in games
        ],
        "here": [name for pk, name in names.items() if pk in online - busy],
        "absent": [name for pk, name in names.items() if pk not in online | busy],
    }
    return {
        "games": render_to_string("clubs/boards_games.html", context),
        "pupils": render_to_string("clubs/boards_pupils.html", context),
        **{f"board:{game.pk}": live_board(game, game.seq, is_lead=True) for game in games},
    }
