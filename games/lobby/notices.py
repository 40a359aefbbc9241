"""The banners on every page: live games that wait for the reader, and invitations to such games."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import F, Q
from django.utils.translation import gettext as _

from accounts.nicks import marked
from games import labels
from games.lobby.places import table_url
from games.lobby.wire import Notice
from games.models import Invitation, Seat
from games.notifications import invitation_text
from runtime.id_lists import among


class WaitingGame(NamedTuple):
    id: str
    opponent: str | None
    """The opponent's nick, unless it is the computer."""
    is_my_turn: bool


def waiting_games_by_user(user_ids: set[int]) -> defaultdict[int | None, list[WaitingGame]]:
    """Maps each user's id to the games in which it is their turn, or they have yet to move.

    It loads no model instances, because it runs every second for everyone who has a page open.
    """
    waiting = Seat.objects.live().filter(
        game__seats__user__in=among(user_ids), game__seats__ended_at=None
    )
    games: defaultdict[int | None, list[WaitingGame]] = defaultdict(list)
    rows = waiting.filter(~Q(colour=F("game__to_move")) | Q(game__moves=0))
    own_seat, opponent = ("game__seats__user", "game__seats__colour"), ("colour", "user__nick")
    for user_id, own_colour, colour, nick, is_bot, to_move, game_id in rows.order_by(
        "game__started_at"
    ).values_list(*own_seat, *opponent, "user__is_bot", "game__to_move", "game"):
        is_my_turn = own_colour == to_move
        if own_colour != colour and (is_my_turn or nick):
            games[user_id].append(WaitingGame(game_id, marked(nick, is_bot), is_my_turn))
    return games


def for_user(
    user_id: int | None, games: list[WaitingGame], invitations: list[Invitation]
) -> Iterator[Notice]:
    """A user's notices, from their waiting games and their sent and received invitations."""
    yield from map(_game_notice, games)
    for invitation in (each for each in invitations if not each.is_correspondence):
        url = invitation.get_absolute_url()
        if invitation.status == Invitation.Status.DECLINED:
            yield {"kind": "declined", "url": url, "text": labels.invitation_outcome(invitation)}
        elif invitation.invitee_id == user_id:
            text = invitation_text(
                invitation.inviter,
                is_rematch=bool(invitation.rematch_of_id),
                is_answer=bool(invitation.answer_to_id),
            )
            yield {"kind": "invitation", "url": url, "text": text}


def _game_notice(game: WaitingGame) -> Notice:
    url, values = table_url(game.id), {"nick": game.opponent}
    if not game.is_my_turn:
        text = _("Your game against %(nick)s has begun.") % values
    elif game.opponent:
        text = _("It is your turn against %(nick)s.") % values
    else:
        text = _("It is your turn against the computer.")
    return {"kind": "turn" if game.is_my_turn else "begun", "url": url, "text": text}
