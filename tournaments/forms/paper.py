"""The forms of a tournament on paper."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models.club import MAX_NAME_LENGTH as MAX_TEAM_LENGTH
from accounts.name_lists.forms import MAX_TEXT_LENGTH, NameListForm
from tournaments import labels
from tournaments.forms.fields import OptionalNameField, club_field, number_field
from tournaments.forms.managing import PairingForm
from tournaments.models.entry import MAX_NAME_LENGTH
from tournaments.services.paper_entrants import nick_in
from tournaments.services.paper_rounds import TimerAction

NO_RESULT = "none"
"""A word, so that a field that was left out clears nothing."""
_RESULTS = [*labels.CORRECTIONS.items(), (NO_RESULT, _("No result"))]


class _TeamForm(forms.Form):
    team = OptionalNameField(
        label=_("Team"), help_text=_("For the ranking of clubs."), max_length=MAX_TEAM_LENGTH
    )


class EntrantsForm(_TeamForm, NameListForm):
    club = club_field(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, max_name_length=MAX_NAME_LENGTH, **options)


class PlainEntrantsForm(_TeamForm):
    """For programs, whose lines are taken as they are."""

    names = forms.CharField(max_length=MAX_TEXT_LENGTH)
    club = club_field()

    def clean_names(self) -> list[str]:
        line = OptionalNameField(max_length=MAX_NAME_LENGTH)
        return [*filter(None, map(line.clean, self.cleaned_data["names"].splitlines()))]


class EntrantForm(_TeamForm):
    name = OptionalNameField(label=_("Name"), max_length=MAX_NAME_LENGTH)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if nick_in(name):
            raise forms.ValidationError(_("A typed name cannot become a member."))
        return name


class ResultForm(PairingForm):
    result = forms.ChoiceField(label=_("Result"), choices=_RESULTS)
    shown = forms.ChoiceField(
        choices=_RESULTS,
        required=False,
        help_text=_("If it is given, the change is refused unless this is the present result."),
    )

    def change(self) -> tuple[int, str, str | None]:
        """The valid form's values, as `paper_rounds.set_result` takes them."""
        result, shown = self.cleaned_data["result"], self.cleaned_data["shown"]
        stored = {NO_RESULT: "", "": None}
        return self.cleaned_data["pairing"], result.replace(NO_RESULT, ""), stored.get(shown, shown)


class TimerForm(forms.Form):
    timer = forms.TypedChoiceField(
        choices=[(each, each) for each in TimerAction], coerce=TimerAction
    )
    minutes = number_field(_("Minutes"), None, 1, 600)
