"""What each kind of homework asks for. `recording.py` hears of the work at each."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import ClassVar

from django.db import transaction
from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from clubs.homework import forms
from clubs.homework.models import Homework
from games import labels
from games.lobby import computer_games
from games.models import Game
from kropki import Options, Start, Variant
from kropki.puzzles.puzzle import Theme
from puzzles import stream
from puzzles.labels import THEMES
from puzzles.models import Puzzle, Solver
from runtime.computer.availability import has_computer
from studies.models import Chapter


class Kind(ABC):
    name: ClassVar[str]
    """It is stored, so it never changes."""
    label: ClassVar[StrOrPromise]
    action: ClassVar[StrOrPromise]
    """On the pupil's button."""
    form: ClassVar[type[forms.HomeworkForm]]

    @property
    def is_available(self) -> bool:
        return True

    @abstractmethod
    def describe(self, homework: Homework) -> str: ...

    @abstractmethod
    def needed(self, pieces: Sequence[Homework]) -> dict[str, int]:
        """How many tasks each asks for, of those that there still are. One query at most."""

    def counted(self, club_id: str) -> Q:
        """Filters a class's attempts for those at tasks that there still are."""
        return Q()

    @abstractmethod
    def next_url(self, homework: Homework, pupil: User, solved: Collection[str]) -> str | None:
        """Where the pupil goes on, if any task is left. Raises `Refusal`."""


class Puzzles(Kind):
    name, label, action, form = "puzzles", _("Puzzles"), _("Solve"), forms.PuzzlesForm

    def describe(self, homework: Homework) -> str:
        text = ngettext(
            "%(count)d puzzle: %(theme)s", "%(count)d puzzles: %(theme)s", homework.puzzles
        )
        return text % {"count": homework.puzzles, "theme": THEMES[Theme(homework.theme)].name}

    def needed(self, pieces: Sequence[Homework]) -> dict[str, int]:
        counts = dict(Puzzle.objects.values_list("theme").annotate(Count("pk")))
        return {each.pk: min(each.puzzles, counts.get(each.theme, 0)) for each in pieces}

    def next_url(self, homework: Homework, pupil: User, solved: Collection[str]) -> str | None:
        solver = Solver.objects.filter(user=pupil).first() or Solver()
        puzzle = stream.next_puzzle(solver, homework.theme, without=solved)
        query = {"practice": homework.theme}
        return reverse("puzzles:puzzle", args=[puzzle.pk], query=query) if puzzle else None


class Exercises(Kind):
    name, label, action, form = "exercises", _("Exercises"), _("Solve"), forms.ExercisesForm

    def describe(self, homework: Homework) -> str:
        title = homework.study.title if homework.study else ""
        return gettext("Exercises: %(study)s") % {"study": title}

    def needed(self, pieces: Sequence[Homework]) -> dict[str, int]:
        exercises = Chapter.objects.filter(homework__in=pieces).solvable().order_by()
        counts = dict(exercises.values_list("homework").annotate(Count("pk")))
        return {each.pk: counts.get(each.pk, 0) for each in pieces}

    def counted(self, club_id: str) -> Q:
        return Q(task__in=Chapter.objects.filter(study__club=club_id).solvable().values("pk"))

    def next_url(self, homework: Homework, pupil: User, solved: Collection[str]) -> str | None:
        """One whose answer was shown comes last, since it does not count at once."""
        left = Chapter.objects.filter(homework=homework).solvable().exclude(pk__in=solved)
        helped = homework.attempts.filter(pupil=pupil, helped_at__isnull=False)
        chapter = left.exclude(pk__in=helped.values("task")).first() or left.first()
        # Otherwise a teacher who has the study open would take the pupil along.
        return f"{chapter.get_absolute_url()}&alone" if chapter else None


class Computer(Kind):
    name, label, action, form = "computer", _("Beat the computer"), _("Play"), forms.ComputerForm

    @property
    def is_available(self) -> bool:
        return has_computer()

    def describe(self, homework: Homework) -> str:
        return gettext("Beat level %(level)d of the computer: %(rules)s, %(board)s") % {
            "level": homework.level,
            "rules": labels.VARIANTS[Variant(homework.variant)],
            "board": f"{homework.width}×{homework.height}",
        }

    def needed(self, pieces: Sequence[Homework]) -> dict[str, int]:
        return {each.pk: 1 for each in pieces}

    @transaction.atomic
    def next_url(self, homework: Homework, pupil: User, solved: Collection[str]) -> str | None:
        # Locked, so that a double click starts one game.
        User.objects.lock(pupil.pk)
        for game in Game.objects.running_of(pupil.pk).against_computer().with_players():
            if self.fits(homework, game):
                return game.get_absolute_url()
        options = Options(Variant(homework.variant), homework.width, homework.height, Start.CROSS)
        game = computer_games.start(pupil, options, None, colour=None, level=homework.level)
        return game.get_absolute_url()

    @staticmethod
    def fits(homework: Homework, game: Game) -> bool:
        """A stronger level counts too, but no head start and no short cut."""
        return (
            max(seat.level or 0 for seat in game.sides) >= homework.level
            and game.variant == homework.variant
            and {game.width, game.height} == {homework.width, homework.height}
            and not (game.handicap or game.instant_win or game.starting_position_id)
            # A game's times are in whole milliseconds.
            and game.started_at >= homework.set_at.replace(microsecond=0)
        )


KINDS: dict[str, Kind] = {kind.name: kind for kind in (Puzzles(), Exercises(), Computer())}
