"""What tournaments tell their players and organisers."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Game
from notifications.kinds import Kind, judged_by, register
from notifications.models import Notification
from notifications.services import notify
from runtime import timestamps
from tournaments import labels
from tournaments.models import PUNCTUAL_WITHIN, Entry, Pace, Pairing, State, Tournament

SOON = timedelta(days=2)
"""News of a nearer time might be too late in a daily digest."""


def _describe(news: Notification) -> str:
    texts = {
        "game": _("%(event)s: your game against %(nick)s has begun."),
        "arrange": _("%(event)s: you play %(nick)s. Agree on a time before %(moment)s."),
        "deadline": _("%(event)s: your game against %(nick)s must begin before %(moment)s."),
        "proposed": _("%(event)s: %(nick)s proposes to play on %(moment)s."),
        "agreed": _("%(event)s: %(nick)s agrees to play on %(moment)s."),
        "unagreed": _(
            "%(event)s: the time of your game against %(nick)s is off. "
            "Agree on another before %(moment)s."
        ),
        "wrote": _("%(event)s: %(nick)s wrote to you."),
        "requested": _("%(event)s: %(nick)s asks to join."),
        "approved": _("%(event)s: you are in."),
        "declined": _("%(event)s: entries closed before an organiser let you in."),
        "outside": _("%(event)s began without you, since your rating is outside its limits."),
        "reinstated": _("%(event)s: an organiser has taken you back."),
        "corrected": _("%(event)s: an organiser has set the result of your game against %(nick)s."),
        "undrawn": _("%(event)s: your pairing was taken back, and will be drawn again."),
        "removed": _("%(event)s: an organiser has removed you."),
        "no-shows": _("%(event)s: you missed two games in a row, and were withdrawn."),
        "season": _("%(event)s: you are entered for the new season."),
        "moved": _("%(event)s: the time was moved to %(moment)s."),
        "downtime": _("%(event)s: the site was down, so the time was moved to %(moment)s."),
        "restored": _("%(event)s is no longer cancelled."),
        "finished": _("%(event)s has finished."),
        "cancelled": _("%(event)s was cancelled."),
    }
    moment = _moment_of(news)
    return texts[news.data["text"]] % {
        "event": news.data["event"],
        "nick": news.actor_nick,
        "moment": moment and labels.moment(moment),
    }


def _moment_of(news: Notification) -> datetime | None:
    return datetime.fromisoformat(news.data["moment"]) if news.data["moment"] else None


def _moment_if_soon(news: Notification) -> datetime | None:
    moment = _moment_of(news)
    return moment if moment and moment - news.created_at <= SOON else None


def _time_to_answer(news: Notification) -> datetime | None:
    """All that follows the pairing itself is timed, since a forfeit can rest on it."""
    moment = _moment_of(news)
    if moment and news.data["text"] in ("proposed", "agreed"):
        return moment + PUNCTUAL_WITHIN
    return _moment_if_soon(news) if news.data["text"] == "arrange" else moment


def _holds_of_pairing(news: Notification, pairing: Pairing) -> bool:
    moment = _moment_of(news)
    match news.data["text"]:
        case "proposed":
            is_open = pairing.is_open_to_acceptance(timezone.now())
            return is_open and moment == pairing.proposed_time
        case "agreed":
            return pairing.is_agreed and moment == pairing.proposed_time
        case "unagreed":
            return pairing.proposed_time is None and moment == pairing.tournament.deadline
        case "arrange":
            return not pairing.is_agreed and moment == pairing.tournament.deadline
        case "deadline":
            return moment == pairing.tournament.deadline
    return True


_of_unstarted_pairings = judged_by(
    Pairing.objects.filter(result="", game=None, tournament__state=State.RUNNING).select_related(
        "tournament"
    ),
    _holds_of_pairing,
)


_STATUS_AFTER = {"removed": Entry.Status.REMOVED, "no-shows": Entry.Status.WITHDRAWN}
"""The other news of being turned away leaves no entry."""


def _holds_of_event(news: Notification, event: Tournament, status: str | None) -> bool:
    """`status` is that of the reader's entry, or for a request that of the player who asks."""
    times = event.starts_at if event.state == State.OPEN else None, event.deadline, event.held_until
    match news.data["text"]:
        case "requested":
            return status == Entry.Status.REQUESTED and not event.is_over
        case "approved" | "season":
            return status in Entry.PLAYING and not event.is_over
        case "reinstated":
            return status in Entry.PLAYING
        case "declined" | "outside" | "removed" | "no-shows" as text:
            return status == _STATUS_AFTER.get(text)
        case "moved" | "downtime":
            return _moment_of(news) in times and not event.is_over
        case "finished" | "cancelled":
            return bool(event.state == news.data["text"])
        case "undrawn":
            return event.state == State.OPEN or event.held_until is not None
        case "restored":
            return not event.is_over
    return True


def _current_news(notifications: Sequence[Notification]) -> list[Notification]:
    chat = [each for each in notifications if each.data["text"] == "wrote"]
    subjects = {
        each: each.actor_id if each.data["text"] == "requested" else each.user_id
        for each in notifications
        if each.data["text"] != "wrote"
    }
    events = Tournament.objects.shown().in_bulk({each.data["id"] for each in subjects})
    entries = Entry.objects.filter(tournament__in=events, user__in=set(subjects.values()))
    statuses = {row[:2]: row[2] for row in entries.values_list("tournament", "user", "status")}
    return [
        *_of_unstarted_pairings(chat),
        *(
            news
            for news, user_id in subjects.items()
            if (event := events.get(news.data["id"]))
            and _holds_of_event(news, event, statuses.get((event.pk, user_id or 0)))
        ),
    ]


ROUND = register(
    Kind(
        "round",
        gettext_lazy("My games in tournaments"),
        _describe,
        # A game loses its event's name when staff take the event down.
        holds=judged_by(
            Game.objects.running().only("tournament_name"), lambda _, game: game.tournament_name
        ),
        timed_until=_moment_if_soon,
        ignores_blocks=True,
    )
)
APPOINTMENT = register(
    Kind(
        "appointment",
        gettext_lazy("Arranging a tournament game"),
        _describe,
        holds=_of_unstarted_pairings,
        timed_until=_time_to_answer,
        is_mailed_by_default=True,
        ignores_blocks=True,
    )
)
DEADLINE = register(
    Kind(
        "deadline",
        gettext_lazy("A round's deadline"),
        _describe,
        holds=_of_unstarted_pairings,
        timed_until=_moment_of,
        is_mailed_by_default=True,
        ignores_blocks=True,
    )
)
NEWS = register(
    Kind(
        "event",
        gettext_lazy("Other news of my tournaments"),
        _describe,
        holds=_current_news,
        timed_until=_moment_if_soon,
    )
)


def tell(
    tournament: Tournament,
    user_ids: Iterable[int | None],
    text: str,
    *,
    kind: Kind = NEWS,
    url: str = "",
    actor_id: int | None = None,
    moment: datetime | None = None,
    key: object = "",
) -> None:
    data = {"id": tournament.pk, "event": str(tournament), "moment": moment and moment.isoformat()}
    key = f"{text} {key} {moment and round(moment.timestamp())}"
    for user_id in filter(None, user_ids):
        notify(
            kind, user_id, url or tournament.get_absolute_url(), key, actor_id, text=text, **data
        )


def tell_players(tournament: Tournament, text: str, moment: datetime | None = None) -> None:
    players = tournament.entries.exclude(status__in=Entry.GONE).values_list("user", flat=True)
    tell(tournament, players, text, moment=moment, key=tournament.ended_at)


def tell_of_new_time(tournament: Tournament, text: str, moment: datetime) -> None:
    """Those who have a game to play before it also get the news that is mailed by default."""
    tell_players(tournament, text, moment)
    if tournament.pace == Pace.APPOINTMENT:
        for pairing in tournament.pairings.filter(result="", game=None):
            tell_pair(pairing, DEADLINE, "deadline", moment)


def tell_of_game(pairing: Pairing, game: Game) -> None:
    first_move_due = timestamps.to_datetime(game.deadline) if game.deadline else None
    tell_pair(pairing, ROUND, "game", first_move_due)


def tell_of_correction(pairing: Pairing, result: str) -> None:
    for entry, opponent in zip(pairing.entries, pairing.entries[::-1], strict=True):
        key = f"{pairing.pk} {result}"
        tell(pairing.tournament, [entry.user_id], "corrected", actor_id=opponent.user_id, key=key)


def tell_pair(
    pairing: Pairing,
    kind: Kind,
    text: str,
    moment: datetime | None = None,
    *,
    by: Entry | None = None,
    key: object = "",
) -> None:
    """Tells both players, or only the opponent of `by`. It links to their game, if it has begun."""
    url = (pairing.game or pairing).get_absolute_url()
    for entry, opponent in zip(pairing.entries, pairing.entries[::-1], strict=True):
        if entry != by:
            tell(
                pairing.tournament,
                [entry.user_id],
                text,
                kind=kind,
                url=url,
                actor_id=opponent.user_id,
                moment=moment,
                key=key,
            )
