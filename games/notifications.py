"""The notifications that games send to their players, and their words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games.models import Event, Game, Invitation, Seat
from kropki import Colour
from kropki.results import Ending, Result
from notifications.kinds import always, judged_by
from notifications.models import Kind, Notification
from notifications.services import Draft, notify, notify_many
from runtime import timestamps

_ANSWERS = {
    True: _("%(nick)s accepted your invitation."),
    False: _("%(nick)s declined your invitation."),
}
_OFFERS = {
    "draw": _("%(nick)s offers a draw."),
    "count": _("%(nick)s proposes a count."),
    "end": _("%(nick)s proposes to end the game."),
    "takeback": _("%(nick)s asks to take back a move."),
}
_OUTCOMES = {
    "won": _("You won against %(nick)s."),
    "lost": _("You lost against %(nick)s."),
    "drawn": _("Your game against %(nick)s ended in a draw."),
    "aborted": _("Your game against %(nick)s was aborted."),
}


def _says(text: StrOrPromise) -> Callable[[Notification], str]:
    return lambda notification: text % {"nick": notification.actor_nick}


def _says_by(field: str, texts: Mapping[Any, StrOrPromise]) -> Callable[[Notification], str]:
    return lambda notification: texts[notification.data[field]] % {"nick": notification.actor_nick}


def invitation_text(nick: object, *, is_rematch: bool, is_answer: bool = False) -> str:
    if is_answer:
        return _("%(nick)s proposes other terms.") % {"nick": nick}
    text = _("%(nick)s offers a rematch.") if is_rematch else _("%(nick)s invites you to play.")
    return text % {"nick": nick}


def _low_time(notification: Notification) -> str:
    deadline = _deadline(notification) or timestamps.to_datetime(notification.data["deadline"])
    moment = timezone.localtime(deadline)
    when = {"day": date_format(moment, "j E"), "hour": date_format(moment, "H:i T")}
    text = _("Your time against %(nick)s runs out on %(day)s at %(hour)s.")
    return text % {"nick": notification.actor_nick, **when}


def _deadline(notification: Notification) -> datetime | None:
    """The game's deadline as it is now, since downtime moves it."""
    game = Game.objects.filter(pk=notification.page_id)
    deadline = game.values_list("deadline", flat=True).first()
    return timestamps.to_datetime(deadline) if deadline else None


def _end_of_live_invitation(notification: Notification) -> datetime | None:
    live = Invitation.objects.filter(pk=notification.page_id, days=0)
    return live.values_list("expires_at", flat=True).first()


def _deadline_if_live(notification: Notification) -> datetime | None:
    live = Game.objects.live().filter(pk=notification.page_id)
    return _deadline(notification) if notification.data["is_accepted"] and live.exists() else None


def _is_to_move(notification: Notification, game: Game) -> bool:
    return bool(vars(game)["mover_id"] == notification.user_id)


def _offer_stands(notification: Notification, game: Game) -> bool:
    offer = vars(game)["last_event"]["offer"]
    return bool(offer) and str(offer["seq"]) == notification.key


def _answers_that_hold(answers: Sequence[Notification]) -> list[Notification]:
    """An acceptance holds only while its game runs."""
    accepted = [each for each in answers if each.data["is_accepted"]]
    declined = [each for each in answers if not each.data["is_accepted"]]
    return [*declined, *judged_by(_RUNNING, lambda each, game: True)(accepted)]


_RUNNING = Game.objects.running().only("pk")
_MOVER = Seat.objects.filter(game=OuterRef("pk"), colour=OuterRef("to_move"))
_WITH_MOVER = _RUNNING.annotate(mover_id=Subquery(_MOVER.values("user")))
_LAST_EVENT = Event.objects.filter(game=OuterRef("pk"), seq=OuterRef("seq"))
_WITH_LAST_EVENT = _RUNNING.annotate(last_event=Subquery(_LAST_EVENT.values("data")))

INVITATION = Kind(
    "invitation",
    _("Invitations"),
    lambda notification: invitation_text(notification.actor_nick, **notification.data),
    holds=judged_by(Invitation.objects.all(), lambda each, invitation: invitation.is_open),
    timed_until=_end_of_live_invitation,
)
ANSWER = Kind(
    "answer",
    _("Answers to my invitations"),
    _says_by("is_accepted", _ANSWERS),
    holds=_answers_that_hold,
    timed_until=_deadline_if_live,
)
TURN = Kind(
    "turn",
    _("My turn in a correspondence game"),
    _says(_("It is your turn against %(nick)s.")),
    holds=judged_by(_WITH_MOVER, _is_to_move),
    is_mailed_by_default=True,
    ignores_blocks=True,
)
LOW_TIME = Kind(
    "low-time",
    _("Low time in a correspondence game"),
    _low_time,
    holds=judged_by(_WITH_MOVER.filter(warn_at=None), _is_to_move),
    timed_until=_deadline,
    is_mailed_by_default=True,
    ignores_blocks=True,
)
OFFER = Kind(
    "offer",
    _("Offers in a correspondence game"),
    _says_by("offer", _OFFERS),
    holds=judged_by(_WITH_LAST_EVENT, _offer_stands),
    is_mailed_by_default=True,
)
RESULT = Kind(
    "result",
    _("Results that I missed"),
    _says_by("outcome", _OUTCOMES),
    holds=judged_by(Game.objects.only("is_annulled"), lambda each, game: not game.is_annulled),
    ignores_blocks=True,
)
CHAT = Kind(
    "chat", _("Chat that I missed"), _says(_("%(nick)s wrote to you at the table.")), holds=always
)


def tell_player(kind: Kind, game: Game, colour: Colour, key: object = "", **data: object) -> None:
    tell_players(kind, [(game, colour)], key, **data)


def tell_players(
    kind: Kind, sides: Iterable[tuple[Game, Colour]], key: object = "", **data: object
) -> None:
    """Notifies one side of each game, with the opponent as the actor."""
    drafts = []
    for game, colour in sides:
        if user_id := game.sides.of(colour).user_id:
            opponent_id = game.sides.of(colour.opponent).user_id
            drafts.append(Draft(kind, user_id, game.get_absolute_url(), key, opponent_id, data))
    notify_many(drafts)


def tell_invitee(invitation: Invitation) -> None:
    if invitation.invitee_id:
        notify(
            INVITATION,
            invitation.invitee_id,
            invitation.get_absolute_url(),
            actor_id=invitation.inviter_id,
            is_rematch=bool(invitation.rematch_of_id),
            is_answer=bool(invitation.answer_to_id),
        )


def tell_inviter(invitation: Invitation, answerer_id: int) -> None:
    url, is_accepted = (invitation.game or invitation).get_absolute_url(), bool(invitation.game)
    notify(ANSWER, invitation.inviter_id, url, "", answerer_id, is_accepted=is_accepted)


def tell_of_chat(game_id: str, author: Colour, key: str) -> None:
    game = Game.objects.get(pk=game_id)
    if game.ended_at or _may_be_elsewhere(game.sides.of(author.opponent)):
        tell_player(CHAT, game, author.opponent, key)


def on_game_ended(game: Game, result: Result, **signal: object) -> None:
    if game.computer:
        return
    for colour in Colour:
        if _may_be_elsewhere(game.sides.of(colour)):
            tell_player(RESULT, game, colour, outcome=_outcome_for(colour, result))


def _may_be_elsewhere(seat: Seat) -> bool:
    return seat.is_correspondence or seat.away_since is not None


def _outcome_for(colour: Colour, result: Result) -> str:
    if result.winner:
        return "won" if result.winner is colour else "lost"
    return "aborted" if result.ending is Ending.ABORTED else "drawn"
