"""Hears what the server has judged, and credits it to the pupil's homework."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Club, User
from accounts.models.club import Role
from clubs.homework.kinds import Computer
from clubs.homework.limits import HELP_MINUTES
from clubs.homework.models import Attempt, Homework, HomeworkQuerySet
from clubs.homework.progress import Report, reports_on
from games.models import Game, Seat
from kropki.results import Result
from puzzles.models import Puzzle
from studies.models import Chapter


def on_puzzle_attempted(
    user: User, puzzle: Puzzle, *, is_solved: bool, is_helped: bool, **signal: object
) -> str:
    pieces = _open_for(user).filter(theme=puzzle.theme)
    return _record(user, pieces, puzzle.pk, is_solved=is_solved, is_helped=is_helped)


def on_exercise_attempted(
    user: User, chapter: Chapter, *, is_solved: bool, is_helped: bool, **signal: object
) -> str:
    pieces = _open_for(user).filter(exercises=chapter)
    return _record(user, pieces, chapter.pk, is_solved=is_solved, is_helped=is_helped)


def on_games_started(games: Sequence[Game], **signal: object) -> None:
    for game in games:
        if game.has_pupil and game.computer:
            for seat in game.sides:
                _record_game(game, seat, is_won=False)


def on_game_ended(game: Game, result: Result, **signal: object) -> None:
    if game.has_pupil and game.computer and game.counts and result.winner:
        _record_game(game, game.sides.of(result.winner), is_won=True)


def on_membership_changed(club: Club, user: User, **signal: object) -> None:
    """The class keeps nothing of a pupil whose account was released."""
    if club.is_class and not club.memberships.filter(user=user, role=Role.MEMBER).exists():
        Attempt.objects.filter(homework__club=club, pupil=user).delete()


def _open_for(user: User) -> HomeworkQuerySet:
    pieces = Homework.objects.open().order_by("due_at")
    return pieces.set_for(user) if user.is_pupil else pieces.none()


def _record_game(game: Game, seat: Seat, *, is_won: bool) -> None:
    if seat.user:
        pieces = _open_for(seat.user).filter(kind=Computer.name)
        fitting = [each for each in pieces if Computer.fits(each, game)]
        _record(seat.user, fitting, "", is_solved=is_won, is_helped=False)


def _record(
    pupil: User, pieces: Iterable[Homework], task: str, *, is_solved: bool, is_helped: bool
) -> str:
    """Returns what to tell the pupil, about the homework that is due first."""
    if not (owed := [each.homework for each in reports_on(pieces, pupil) if each.own.is_owed]):
        return ""
    with transaction.atomic():
        # Locked, so that none is deleted meanwhile.
        locked = Homework.objects.select_for_update(no_key=True).order_by("due_at", "pk")
        kept = list(locked.filter(pk__in=[each.pk for each in owed]))
        counts = [_mark(each, pupil, task, is_solved, is_helped) for each in kept]
    if not kept:
        return ""
    if not counts[0]:
        text = _(
            "You had help, so this one does not count for your homework yet. "
            "Go on to another, or open it again in %(minutes)d minutes."
        )
        return text % {"minutes": HELP_MINUTES}
    return _standing(*reports_on(kept[:1], pupil))


def _mark(homework: Homework, pupil: User, task: str, is_solved: bool, is_helped: bool) -> bool:
    """Returns False while help keeps the task from counting."""
    attempt, now = homework.attempts.get_or_create(pupil=pupil, task=task)[0], timezone.now()
    if attempt.solved_at:
        return True
    if is_helped:
        attempt.helped_at = now
    counts = not attempt.helped_at or now - attempt.helped_at > timedelta(minutes=HELP_MINUTES)
    if is_solved and counts:
        attempt.solved_at = now
    attempt.save()
    return counts


def _standing(report: Report) -> str:
    if report.own.is_done:
        return _("Your homework is done!")
    counts = {"solved": report.own.solved, "needed": report.needed}
    return _("Homework: %(solved)d of %(needed)d solved.") % counts
