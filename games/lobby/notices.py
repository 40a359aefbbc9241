"""The banners on every page: live games that wait for the reader, and invitations to such games."""

from collections import defaultdict

from django.db.models import F
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.nicks import marked
from games import labels
from games.models import Invitation, Seat
from kropki.serial import Json

WaitingGame = tuple[str, str | None]
"""A game's id, and the opponent's nick unless it is the computer."""


def waiting_games_by_user(user_ids: set[int]) -> defaultdict[int | None, list[WaitingGame]]:
    """Maps each user's id to the games in which it is their turn.

    It loads no model instances, because it runs every second for everyone who has a page open.
    """
    waiting = Seat.objects.live().filter(game__seats__user__in=user_ids, game__seats__ended_at=None)
    turns: defaultdict[int | None, list[WaitingGame]] = defaultdict(list)
    rows = waiting.exclude(colour=F("game__to_move")).order_by("game__started_at")
    own_seat = "game__seats__user", "game__seats__colour"
    for user_id, colour, to_move, game_id, nick, is_bot in rows.values_list(
        *own_seat, "game__to_move", "game", "user__nick", "user__is_bot"
    ):
        if colour == to_move:
            turns[user_id].append((game_id, marked(nick, is_bot)))
    return turns


def for_user(
    user_id: int | None, turns: list[WaitingGame], invitations: list[Invitation]
) -> list[Json]:
    """Builds a user's notices from their waiting games and sent and received invitations."""
    invitations = [each for each in invitations if not each.days]
    declined = (each for each in invitations if each.status == Invitation.Status.DECLINED)
    received = (each for each in invitations if each.invitee_id == user_id)
    return [
        *(_turn_notice(*turn) for turn in turns),
        *map(_declined_notice, declined),
        *map(_invitation_notice, received),
    ]


def _turn_notice(game_id: str, nick: str | None) -> Json:
    text = _("It is your turn against the computer.")
    if nick:
        text = _("It is your turn against %(nick)s.") % {"nick": nick}
    return {"kind": "turn", "url": reverse("games:game", args=[game_id]), "text": text}


def _declined_notice(invitation: Invitation) -> Json:
    text = labels.invitation_outcome(invitation)
    return {"kind": "declined", "url": invitation.get_absolute_url(), "text": text}


def _invitation_notice(invitation: Invitation) -> Json:
    is_rematch = invitation.rematch_of_id
    text = _("%(nick)s offers a rematch.") if is_rematch else _("%(nick)s invites you to play.")
    url = invitation.get_absolute_url()
    return {"kind": "invitation", "url": url, "text": text % {"nick": invitation.inviter}}
