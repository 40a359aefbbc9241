"""What tournaments tell their players and organisers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Game
from notifications.kinds import judged_by
from notifications.models import Kind, Notification
from notifications.services import Draft, notify_many
from tournaments import labels
from tournaments.models import PUNCTUAL_WITHIN, Entry, Pace, Pairing, State, Tournament
from tournaments.models.entry import pupil_label

SOON = timedelta(days=2)
"""A daily digest might tell of a nearer time too late."""


def _describe(notification: Notification) -> str:
    texts = {
        "game": _("%(tournament)s: your game against %(nick)s has begun."),
        "arrange": _("%(tournament)s: you play %(nick)s. Agree on a time before %(moment)s."),
        "deadline": _("%(tournament)s: your game against %(nick)s must begin before %(moment)s."),
        "proposed": _("%(tournament)s: %(nick)s proposes to play on %(moment)s."),
        "agreed": _("%(tournament)s: %(nick)s agrees to play on %(moment)s."),
        "unagreed": _(
            "%(tournament)s: the time of your game against %(nick)s is off. "
            "Agree on another before %(moment)s."
        ),
        "wrote": _("%(tournament)s: %(nick)s wrote to you."),
        "requested": _("%(tournament)s: %(nick)s asks to join."),
        "approved": _("%(tournament)s: you are in."),
        "declined": _("%(tournament)s: entries closed before an organiser approved you."),
        "outside": _("%(tournament)s began without you, since your rating is outside its limits."),
        "reinstated": _("%(tournament)s: an organiser has reinstated you."),
        "corrected": _(
            "%(tournament)s: an organiser has set the result of your game against %(nick)s."
        ),
        "undrawn": _("%(tournament)s: your pairing was taken back, and will be drawn again."),
        "removed": _("%(tournament)s: an organiser has removed you."),
        "no-shows": _("%(tournament)s: you missed two games in a row, and were withdrawn."),
        "season": _("%(tournament)s: you are entered for the new season."),
        "moved": _("%(tournament)s: the time was moved to %(moment)s."),
        "downtime": _("%(tournament)s: the site was down, so the time was moved to %(moment)s."),
        "paired": _("%(tournament)s: an organiser has changed your pairing."),
        "named": _(
            "%(tournament)s: %(nick)s has entered you. Confirm it, or say that it is not you."
        ),
        "entered": _("%(tournament)s: you have been entered."),
        "challenged": _("%(tournament)s: %(nick)s challenges your club to a team match."),
        "accepted": _("%(tournament)s: the challenge was accepted."),
        "challenge-declined": _("%(tournament)s: the challenge was declined."),
        "restored": _("%(tournament)s is no longer cancelled."),
        "finished": _("%(tournament)s has finished."),
        "cancelled": _("%(tournament)s was cancelled."),
    }
    moment = _moment_of(notification)
    return texts[notification.data["text"]] % {
        "tournament": notification.data["event"],
        "nick": _name_of_actor(notification),
        "moment": moment and labels.moment(moment),
    }


def _name_of_actor(notification: Notification) -> str:
    if number := notification.data.get("pupil"):
        return pupil_label(number)
    return notification.data.get("name") or notification.actor_nick


def _moment_of(notification: Notification) -> datetime | None:
    moment = notification.data["moment"]
    return datetime.fromisoformat(moment) if moment else None


def _moment_if_soon(notification: Notification) -> datetime | None:
    moment = _moment_of(notification)
    return moment if moment and moment - notification.created_at <= SOON else None


def _time_to_answer(notification: Notification) -> datetime | None:
    """All that follows the pairing itself is timed, since a forfeit can rest on it."""
    moment = _moment_of(notification)
    if moment and notification.data["text"] in ("proposed", "agreed"):
        return moment + PUNCTUAL_WITHIN
    return _moment_if_soon(notification) if notification.data["text"] == "arrange" else moment


def _holds_of_pairing(notification: Notification, pairing: Pairing) -> bool:
    moment = _moment_of(notification)
    match notification.data["text"]:
        case "proposed":
            return pairing.is_open_to_acceptance() and moment == pairing.proposed_time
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
    Pairing.objects.unstarted()
    .filter(tournament__state=State.RUNNING)
    .select_related("tournament"),
    _holds_of_pairing,
)


_STATUS_AFTER = {"removed": Entry.Status.REMOVED, "no-shows": Entry.Status.WITHDRAWN}
"""Whoever is turned away in another way has no entry."""


def _holds_of_tournament(notification: Notification, tournament: Tournament, status: str) -> bool:
    """`status` is that of the reader's entry, or for a request that of the player who asks."""
    start = tournament.starts_at if tournament.state == State.OPEN else None
    times = start, tournament.deadline, tournament.held_until
    match notification.data["text"]:
        case "requested":
            return status == Entry.Status.REQUESTED and not tournament.is_over
        case "challenged":
            return tournament.is_challenge and not tournament.is_over
        case "approved" | "season" | "entered":
            return status in Entry.PLAYING and not tournament.is_over
        case "reinstated" | "named":
            return status in Entry.PLAYING
        case "declined" | "outside" | "removed" | "no-shows" as text:
            return status == _STATUS_AFTER.get(text, "")
        case "moved" | "downtime":
            return _moment_of(notification) in times and not tournament.is_over
        case "finished" | "cancelled":
            return bool(tournament.state == notification.data["text"])
        case "undrawn":
            return tournament.state == State.OPEN or tournament.held_until is not None
        case "restored" | "paired" | "accepted":
            return not tournament.is_over
    return True


def _still_true(notifications: Sequence[Notification]) -> list[Notification]:
    about = {
        each: each.actor_id if each.data["text"] == "requested" else each.user_id
        for each in notifications
        if each.data["text"] != "wrote"
    }
    standing = Tournament.objects.filter(is_taken_down=False)
    found = standing.in_bulk({each.data["id"] for each in about})
    numbers = {each.data["pupil"] for each in about if "pupil" in each.data}
    is_concerned = Q(user__in=set(about.values())) | Q(pupil_number__in=numbers)
    entries = Entry.objects.filter(is_concerned, tournament__in=found)
    rows = list(entries.values_list("tournament", "user", "pupil_number", "status"))
    statuses = {(pk, user_id): status for pk, user_id, _number, status in rows}
    of_pupils = {(pk, number): status for pk, _user_id, number, status in rows}
    true = [*_of_unstarted_pairings([each for each in notifications if each not in about])]
    for each, user_id in about.items():
        status = statuses.get((pk := each.data["id"], user_id or 0), "")
        if user_id is None and "pupil" in each.data:
            status = of_pupils.get((pk, each.data["pupil"]), "")
        if pk in found and _holds_of_tournament(each, found[pk], status):
            true.append(each)
    return true


ROUND = Kind(
    "round",
    gettext_lazy("My games in tournaments"),
    _describe,
    # A game loses its tournament's name when staff take the tournament down.
    holds=judged_by(
        Game.objects.running().only("tournament_name"), lambda _, game: game.tournament_name
    ),
    timed_until=_moment_if_soon,
    ignores_blocks=True,
)
APPOINTMENT = Kind(
    "appointment",
    gettext_lazy("Arranging a tournament game"),
    _describe,
    holds=_of_unstarted_pairings,
    timed_until=_time_to_answer,
    is_mailed_by_default=True,
    ignores_blocks=True,
)
DEADLINE = replace(APPOINTMENT, name="deadline", label=gettext_lazy("A round's deadline"))
OTHER = Kind(
    "event",
    gettext_lazy("Anything else about my tournaments"),
    _describe,
    holds=_still_true,
    timed_until=_moment_if_soon,
)
_KIND_OF_TEXT = {
    "game": ROUND,
    "deadline": DEADLINE,
    **dict.fromkeys(("arrange", "proposed", "agreed", "unagreed"), APPOINTMENT),
}


def tell(
    tournament: Tournament,
    user_ids: Iterable[int | None],
    text: str,
    moment: datetime | None = None,
    key: object = "",
    actor_id: int | None = None,
) -> None:
    draft = _drafter(tournament, text, moment, key, tournament.get_absolute_url())
    notify_many(draft(user_id, actor_id) for user_id in filter(None, user_ids))


def tell_of_request(tournament: Tournament, entry: Entry) -> None:
    draft = _drafter(tournament, "requested", None, entry.pk, tournament.get_absolute_url())
    notify_many(_about(entry, draft(user_id, None)) for user_id in tournament.organiser_ids())


def tell_players(tournament: Tournament, text: str, moment: datetime | None = None) -> None:
    players = tournament.entries.exclude(status__in=Entry.GONE).values_list("user", flat=True)
    tell(tournament, players, text, moment, key=tournament.ended_at)


def tell_of_new_time(tournament: Tournament, text: str, moment: datetime) -> None:
    """Those who have a game to play before it also get the kind that is mailed by default."""
    tell_players(tournament, text, moment)
    if tournament.pace == Pace.APPOINTMENT:
        tell_pairs(tournament.pairings.unstarted().with_entries(), "deadline", moment)


def tell_pairs(
    pairings: Iterable[Pairing],
    text: str,
    moment: datetime | None = None,
    by: Entry | None = None,
    key: object = "",
) -> None:
    """Tells both players of each, or only the opponent of `by`."""
    drafts = []
    for pairing in pairings:
        # A correction links to the tournament, since the game still shows its own result.
        page = pairing.tournament if text == "corrected" else pairing.game or pairing
        draft = _drafter(pairing.tournament, text, moment, key, page.get_absolute_url())
        for entry, opponent in zip(pairing.entries, pairing.entries[::-1], strict=True):
            if entry != by and entry.user_id:
                drafts.append(_about(opponent, draft(entry.user_id, None)))
    notify_many(drafts)


def _about(entry: Entry, draft: Draft) -> Draft:
    """Names the player as the tournament's page does."""
    if entry.pupil_number:
        return draft._replace(data={**draft.data, "pupil": entry.pupil_number})
    if entry.name:
        return draft._replace(data={**draft.data, "name": entry.name})
    return draft._replace(actor_id=entry.user_id)


def _drafter(
    tournament: Tournament, text: str, moment: datetime | None, key: object, url: str
) -> Callable[[int, int | None], Draft]:
    """Returns what makes the draft for a reader and an actor."""
    data = {"id": tournament.pk, "event": str(tournament), "moment": moment and moment.isoformat()}
    kind, key = (
        _KIND_OF_TEXT.get(text, OTHER),
        f"{text} {key} {moment and round(moment.timestamp())}",
    )
    return lambda user_id, actor_id: Draft(
        kind, user_id, url, key, actor_id, {"text": text, **data}
    )
