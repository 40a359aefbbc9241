"""What games tell their players through the inbox, and in which words."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Event, Game, Invitation, Seat
from kropki import Colour
from kropki.results import Ending, Result
from notifications.kinds import Kind, always, judged_by, register, untimed
from notifications.models import Notification
from notifications.services import notify
from runtime import timestamps


def _invitation(news: Notification) -> str:
    is_rematch = news.data["is_rematch"]
    text = _("%(nick)s offers a rematch.") if is_rematch else _("%(nick)s invites you to play.")
    return text % {"nick": news.actor_nick}


def _answer(news: Notification) -> str:
    if news.data["is_accepted"]:
        return _("%(nick)s accepted your invitation.") % {"nick": news.actor_nick}
    return _("%(nick)s declined your invitation.") % {"nick": news.actor_nick}


def _turn(news: Notification) -> str:
    return _("It is your turn against %(nick)s.") % {"nick": news.actor_nick}


def _low_time(news: Notification) -> str:
    moment = timezone.localtime(_deadline(news) or timestamps.to_datetime(news.data["deadline"]))
    when = {"day": date_format(moment, "j E"), "hour": date_format(moment, "H:i T")}
    text = _("Your time against %(nick)s runs out on %(day)s at %(hour)s.")
    return text % {"nick": news.actor_nick, **when}


def _offer(news: Notification) -> str:
    texts = {
        "draw": _("%(nick)s offers a draw."),
        "count": _("%(nick)s proposes a count."),
        "end": _("%(nick)s proposes to end the game."),
        "takeback": _("%(nick)s asks to take back a move."),
    }
    return texts[news.data["offer"]] % {"nick": news.actor_nick}


def _result(news: Notification) -> str:
    texts = {
        "won": _("You won against %(nick)s."),
        "lost": _("You lost against %(nick)s."),
        "drawn": _("Your game against %(nick)s ended in a draw."),
        "aborted": _("Your game against %(nick)s was aborted."),
    }
    return texts[news.data["outcome"]] % {"nick": news.actor_nick}


def _chat(news: Notification) -> str:
    return _("%(nick)s wrote to you at the table.") % {"nick": news.actor_nick}


def _deadline(news: Notification) -> datetime | None:
    """The game's deadline as it is now, since downtime moves it."""
    deadline = Game.objects.filter(pk=news.page_id).values_list("deadline", flat=True).first()
    return timestamps.to_datetime(deadline) if deadline else None


def _end_of_live_invitation(news: Notification) -> datetime | None:
    live = Invitation.objects.filter(pk=news.page_id, days=0)
    return live.values_list("expires_at", flat=True).first()


def _deadline_if_live(news: Notification) -> datetime | None:
    is_live = news.data["is_accepted"] and Game.objects.live().filter(pk=news.page_id).exists()
    return _deadline(news) if is_live else None


def _is_to_move(news: Notification, game: Game) -> bool:
    return bool(vars(game)["mover_id"] == news.user_id)


def _is_short_of_time(news: Notification, game: Game) -> bool:
    return _is_to_move(news, game) and game.warn_at is None


def _offer_stands(news: Notification, game: Game) -> bool:
    offer = vars(game)["last_event"]["offer"]
    return bool(offer) and str(offer["seq"]) == news.key


def _answers_that_hold(answers: Sequence[Notification]) -> list[Notification]:
    """An acceptance is news only while its game runs."""
    accepted = [each for each in answers if each.data["is_accepted"]]
    declined = [each for each in answers if not each.data["is_accepted"]]
    return [*declined, *judged_by(_RUNNING, lambda news, game: True)(accepted)]


_RUNNING = Game.objects.running().only("warn_at")
_MOVER = Seat.objects.filter(game=OuterRef("pk"), colour=OuterRef("to_move"))
_WITH_MOVER = _RUNNING.annotate(mover_id=Subquery(_MOVER.values("user")))
_LAST_EVENT = Event.objects.filter(game=OuterRef("pk"), seq=OuterRef("seq"))
_WITH_LAST_EVENT = _RUNNING.annotate(last_event=Subquery(_LAST_EVENT.values("data")))

INVITATION = register(
    Kind(
        "invitation",
        gettext_lazy("Invitations"),
        _invitation,
        holds=judged_by(Invitation.objects.all(), lambda news, invitation: invitation.is_open),
        timed_until=_end_of_live_invitation,
    )
)
ANSWER = register(
    Kind(
        "answer",
        gettext_lazy("Answers to my invitations"),
        _answer,
        holds=_answers_that_hold,
        timed_until=_deadline_if_live,
    )
)
TURN = register(
    Kind(
        "turn",
        gettext_lazy("My turn in a correspondence game"),
        _turn,
        holds=judged_by(_WITH_MOVER, _is_to_move),
        timed_until=untimed,
        is_mailed_by_default=True,
        ignores_blocks=True,
    )
)
LOW_TIME = register(
    Kind(
        "low-time",
        gettext_lazy("Little time left in one"),
        _low_time,
        holds=judged_by(_WITH_MOVER, _is_short_of_time),
        timed_until=_deadline,
        is_mailed_by_default=True,
        ignores_blocks=True,
    )
)
OFFER = register(
    Kind(
        "offer",
        gettext_lazy("Offers in one"),
        _offer,
        holds=judged_by(_WITH_LAST_EVENT, _offer_stands),
        timed_until=untimed,
        is_mailed_by_default=True,
    )
)
RESULT = register(
    Kind(
        "result",
        gettext_lazy("Results that I missed"),
        _result,
        holds=judged_by(Game.objects.only("is_annulled"), lambda news, game: not game.is_annulled),
        timed_until=untimed,
        ignores_blocks=True,
    )
)
CHAT = register(
    Kind("chat", gettext_lazy("Chat that I missed"), _chat, holds=always, timed_until=untimed)
)


def tell_player(kind: Kind, game: Game, colour: Colour, key: object = "", **data: object) -> None:
    """Notifies one side of a game, with the opponent as the actor."""
    if user_id := game.sides.of(colour).user_id:
        opponent_id = game.sides.of(colour.opponent).user_id
        notify(kind, user_id, game.get_absolute_url(), key, opponent_id, **data)


def tell_invitee(invitation: Invitation) -> None:
    if invitation.invitee_id:
        url, is_rematch = invitation.get_absolute_url(), bool(invitation.rematch_of_id)
        notify(
            INVITATION, invitation.invitee_id, url, "", invitation.inviter_id, is_rematch=is_rematch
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
