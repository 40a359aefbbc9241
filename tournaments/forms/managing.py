"""The forms of the organisers' page, and of a pair's."""

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import PlayerField, row_field
from tournaments import labels
from tournaments.formats.results import Format, Result
from tournaments.forms.fields import TimeField, number_field
from tournaments.models import MAX_PLAYERS


class LimitsForm(forms.Form):
    entry_code = forms.CharField(label=_("Entry code"), max_length=30, required=False)
    min_rating = number_field(_("Lowest rating"), None, 1, 4000)
    max_rating = number_field(_("Highest rating"), None, 1, 4000)
    needs_approval = forms.BooleanField(
        label=_("An organiser approves each player"), required=False
    )

    def clean(self) -> None:
        lowest, highest = (self.cleaned_data.get(name) for name in ("min_rating", "max_rating"))
        if lowest and highest and lowest > highest:
            self.add_error("max_rating", _("The highest rating is below the lowest."))


class OptionsForm(forms.Form):
    checks_pairings = forms.BooleanField(
        label=_("Hold each round's games, so that I can change its pairings"),
        help_text=_(
            "They begin when you say so, or else after ten minutes, or a day by correspondence."
        ),
        required=False,
    )
    team_size = number_field(_("Rank clubs by this many of their best players"), None, 1, 30)


class TimeForm(forms.Form):
    time = TimeField(label=_("New time"))


class EntryForm(forms.Form):
    entry = row_field()


class DivisionForm(EntryForm):
    division = forms.IntegerField(min_value=1, max_value=MAX_PLAYERS[Format.LEAGUE], required=False)


class OrganiserForm(forms.Form):
    nick = PlayerField(label=_("Their nick"), widget=forms.TextInput)


class RoundForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=2**31 - 1)


class PairingForm(forms.Form):
    pairing = row_field()


class CorrectionForm(PairingForm):
    result = forms.TypedChoiceField(label=_("Result"), choices=labels.CORRECTIONS, coerce=Result)


class HandPairingForm(forms.Form):
    blue = row_field()
    red = row_field(required=False)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["blue"] == self.cleaned_data["red"]:
            self.add_error(None, _("Choose two different players."))


class ProposalForm(forms.Form):
    time = TimeField(label=_("Propose a time"))


class AcceptanceForm(forms.Form):
    accept = forms.DateTimeField()
