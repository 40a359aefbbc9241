"""A form for each kind of homework."""

from datetime import date, datetime, time, timedelta
from typing import Any, ClassVar

from django import forms
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from clubs.homework.limits import MAX_DAYS_AHEAD, MAX_NOTE_LENGTH, MAX_PUZZLES
from clubs.homework.models import Homework
from games import labels
from games.fields import SizeField
from kropki import Variant
from kropki.computer.thought import LEVELS
from puzzles.labels import THEMES
from puzzles.models import Puzzle
from studies.models import Chapter, Study

_USUAL_TIME = timedelta(days=7)


class HomeworkForm(forms.Form):
    """Fills in a new or a stored `Homework`."""

    task_fields: ClassVar[tuple[str, ...]]
    """Those that cannot change once a pupil has begun, whose work would no longer fit."""

    due_on = forms.DateField(
        label=_("Due date"),
        help_text=_("It is due at the end of this day, in your time zone."),
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    note = forms.CharField(
        label=_("Note for the pupils"),
        max_length=MAX_NOTE_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, data: Any, homework: Homework) -> None:
        self.homework, self.is_new = homework, homework._state.adding
        usual = {"due_on": timezone.localdate() + _USUAL_TIME}
        super().__init__(data, initial=usual if self.is_new else self.stored_values())
        self.order_fields([name for name in self.fields if name not in HomeworkForm.base_fields])
        self.is_begun = not self.is_new and homework.attempts.exists()
        for name in self.task_fields:
            self.fields[name].disabled = self.is_begun
        self.limit_choices()

    def stored_values(self) -> dict[str, Any]:
        return {name: getattr(self.homework, name, None) for name in self.base_fields}

    def limit_choices(self) -> None:
        """Leaves those that the site and the class have."""

    def columns(self) -> dict[str, Any]:
        columns = dict(self.cleaned_data)
        # Unchanged, it stays in the zone of the teacher who chose it.
        if columns["due_on"] != self.homework.due_on:
            next_day = datetime.combine(columns["due_on"] + timedelta(days=1), time())
            columns["due_at"] = timezone.make_aware(next_day)
        return columns

    def save(self) -> Homework:
        for name, value in self.columns().items():
            setattr(self.homework, name, value)
        self.homework.save(force_update=not self.is_new)
        return self.homework

    def clean_due_on(self) -> date:
        day: date = self.cleaned_data["due_on"]
        if (
            day != self.homework.due_on
            and not 0 <= (day - timezone.localdate()).days <= MAX_DAYS_AHEAD
        ):
            raise forms.ValidationError(_("Choose a day from today to a year ahead."))
        return day


class PuzzlesForm(HomeworkForm):
    task_fields = ("theme",)

    theme = forms.ChoiceField(
        label=pgettext_lazy("of puzzles", "Theme"),
        choices=[(theme.value, label.name) for theme, label in THEMES.items()],
    )
    puzzles = forms.IntegerField(
        label=_("Number of puzzles"), initial=5, min_value=1, max_value=MAX_PUZZLES
    )

    def limit_choices(self) -> None:
        self._counts = dict(Puzzle.objects.values_list("theme").annotate(Count("pk")))
        self.fields["theme"].choices = [  # type: ignore[attr-defined]
            (theme.value, f"{label.name} ({self._counts.get(theme, 0)})")
            for theme, label in THEMES.items()
            if theme in self._counts or theme == self.homework.theme
        ]

    def clean_puzzles(self) -> int:
        asked: int = self.cleaned_data["puzzles"]
        theme = self.cleaned_data.get("theme")
        if theme and asked > (count := self._counts.get(theme, 0)):
            text = gettext("This theme has too few puzzles. Ask for at most %(count)d.")
            raise forms.ValidationError(text % {"count": count})
        return asked


class _StudyField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, study: Study) -> str:
        return study.title


class ExercisesForm(HomeworkForm):
    task_fields = ("study",)

    study = _StudyField(
        None,
        label=_("Study"),
        empty_label=None,
        help_text=_("It takes the exercises that the study has when you save this."),
    )

    def limit_choices(self) -> None:
        studies = Study.objects.of_club(self.homework.club)
        exercises = Chapter.objects.filter(study__club=self.homework.club_id).solvable()
        usable = studies.filter(pk__in=exercises.values("study"))
        self.studies = usable | studies.filter(pk=self.homework.study_id or "")
        self.fields["study"].queryset = self.studies  # type: ignore[attr-defined]

    def save(self) -> Homework:
        homework = super().save()
        if is_another := "study" in self.changed_data:
            homework.exercises.clear()
        if is_another or not homework.is_overdue:
            exercises = Chapter.objects.filter(study=homework.study).solvable()
            homework.exercises.add(*exercises.only("pk"))
        return homework


class ComputerForm(HomeworkForm):
    task_fields = ("level", "variant", "size")

    level = forms.TypedChoiceField(
        label=_("Level"),
        choices=lambda: [(level, f"{level}. {labels.LEVEL_SUMMARIES[level]}") for level in LEVELS],
        coerce=int,
    )
    variant = forms.ChoiceField(
        label=_("Rules"),
        choices=[(variant.value, name) for variant, name in labels.VARIANTS.items()],
        initial=Variant.TERRITORY.value,
        widget=forms.RadioSelect,
    )
    size = SizeField(label=_("Board"), initial="10x10")

    def stored_values(self) -> dict[str, Any]:
        return super().stored_values() | {"size": f"{self.homework.width}x{self.homework.height}"}

    def columns(self) -> dict[str, Any]:
        columns = super().columns()
        columns["width"], columns["height"] = columns.pop("size")
        return columns
