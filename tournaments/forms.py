"""The forms that make and manage a tournament. Only its name is needed."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField, PlayerField
from games.forms import PeoplesTermsForm, radio_field
from games.models import StartingPosition, Terms
from games.models.game import MAX_TOURNAMENT_NAME_LENGTH
from tournaments import labels
from tournaments.formats.results import Format, Result
from tournaments.models import MAX_PLAYERS, Pace, Tournament

MAX_AHEAD = timedelta(days=366)
# The page hides the others, so an error in one could not be seen.
FIELDS_OF_FORMAT: dict[str, set[str]] = {
    Format.ROUND_ROBIN: {"is_double"},
    Format.SWISS: {"rounds"},
    Format.KNOCKOUT: {"games_per_match"},
    Format.GROUPS: {"is_double", "group_size", "games_per_match"},
    Format.ARENA: {"arena_minutes"},
    Format.LEAGUE: {"is_double", "division_size", "promotions"},
}


class TimeField(forms.DateTimeField):
    """A moment in the coming year, typed in the reader's time zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not timezone.now() < value < timezone.now() + MAX_AHEAD:
            raise forms.ValidationError(_("Choose a time within the coming year."))


def _number_field(label: Any, initial: int | None, least: int, most: int) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=most, required=initial is not None
    )


class LimitsForm(forms.Form):
    entry_code = forms.CharField(label=_("Entry code"), max_length=30, required=False)
    min_rating = _number_field(_("Lowest rating"), None, 1, 4000)
    max_rating = _number_field(_("Highest rating"), None, 1, 4000)
    needs_approval = forms.BooleanField(
        label=_("An organiser approves each player"), required=False
    )

    def clean(self) -> None:
        lowest, highest = (self.cleaned_data.get(name) for name in ("min_rating", "max_rating"))
        if lowest and highest and lowest > highest:
            self.add_error("max_rating", _("The highest rating is below the lowest."))


class TournamentForm(PeoplesTermsForm, LimitsForm):
    name = NameField(label=_("Name"), max_length=MAX_TOURNAMENT_NAME_LENGTH)
    description = forms.CharField(
        label=_("Description"), max_length=2000, required=False, widget=forms.Textarea({"rows": 2})
    )
    format = radio_field(_("Format"), labels.FORMATS, Format.ROUND_ROBIN.value)
    is_double = forms.BooleanField(label=_("Everyone meets twice"), required=False)
    rounds = _number_field(_("Rounds"), 5, 1, 30)
    games_per_match = _number_field(_("Games in a match"), 1, 1, 8)
    group_size = _number_field(_("Players in a group"), 4, 3, 8)
    division_size = _number_field(_("Players in a division"), 8, 2, MAX_PLAYERS[Format.ROUND_ROBIN])
    promotions = _number_field(_("How many go up and down"), 1, 1, 5)
    arena_minutes = _number_field(_("Length in minutes"), 60, 1, 720)
    pace = radio_field(
        _("Games begin"),
        {Pace.LIVE: _("All at once"), Pace.APPOINTMENT: Pace.APPOINTMENT.label},
        Pace.LIVE.value,
    )
    break_seconds = _number_field(_("Break in seconds"), 30, 0, 3600)
    round_days = _number_field(_("Days per round"), 7, 1, 60)
    forbids_vacations = forms.BooleanField(
        label=_("No vacations"),
        help_text=_("A player's vacation does not stop their clock in these games."),
        required=False,
    )
    starts_at = TimeField(
        label=_("Start time"),
        help_text=_("Leave it empty to start the tournament yourself."),
        required=False,
    )
    allows_guests = forms.BooleanField(
        label=_("Guests may join"), help_text=_("Only in a casual tournament."), required=False
    )
    allows_bots = forms.BooleanField(label=_("Bots may join"), required=False)
    private = forms.BooleanField(
        label=_("Private"),
        help_text=_("Neither the tournament nor its games are listed. Only its link opens it."),
        required=False,
    )

    def __init__(
        self,
        data: Mapping[str, str] | None = None,
        starting_position: StartingPosition | None = None,
        **options: Any,
    ) -> None:
        if data is not None:
            used = FIELDS_OF_FORMAT.get(data.get("format") or Format.ROUND_ROBIN, set())
            unused = set().union(*FIELDS_OF_FORMAT.values()) - used
            data = {name: value for name, value in data.items() if name not in unused}
        super().__init__(data, starting_position, **options)

    def clean(self) -> None:
        LimitsForm.clean(self)
        PeoplesTermsForm.clean(self)
        if self.errors:
            return
        cleaned = self.cleaned_data
        if cleaned["clock"] == "days":
            cleaned["pace"] = Pace.CORRESPONDENCE
        if cleaned["format"] == Format.ARENA and cleaned["pace"] != Pace.LIVE:
            self.add_error(
                "format",
                _("An arena pairs those who are present, so its games are live and begin at once."),
            )
        # In other formats these two have their defaults, which pass.
        if 2 * cleaned["promotions"] > cleaned["division_size"]:
            self.add_error("promotions", _("At most half of a division can go up or down."))
        if cleaned["allows_bots"] and cleaned["pace"] == Pace.APPOINTMENT:
            self.add_error("allows_bots", _("Bots cannot agree on the time of a game."))
        if cleaned["stakes"] == "rated" and (cleaned["allows_guests"] or cleaned["handicap"]):
            self.add_error("stakes", _("A game with a guest or a handicap is always casual."))

    def tournament(self) -> Tournament:
        """Returns the valid form's tournament, unsaved."""
        cleaned = self.cleaned_data
        is_league = cleaned["format"] == Format.LEAGUE
        as_named = (
            *("name", "description", "format", "pace", "start", "starts_at"),
            *("is_double", "games_per_match"),
            *("promotions", "arena_minutes", "break_seconds", "round_days"),
            *("allows_guests", "allows_bots"),
            *LimitsForm.base_fields,
        )
        return Tournament(
            **Terms.columns(self.options(), self.time_control()),
            **{name: cleaned[name] for name in as_named},
            swiss_rounds=cleaned["rounds"],
            group_size=cleaned["division_size" if is_league else "group_size"],
            forbids_vacations=cleaned["forbids_vacations"] and cleaned["clock"] == "days",
            is_private=cleaned["private"],
            has_live_count=self.has_live_count(),
            is_rated=cleaned["stakes"] == "rated",
            starting_position=self.starting_position,
        )


class TimeForm(forms.Form):
    time = TimeField(label=_("New time"))


class EntryForm(forms.Form):
    entry = forms.IntegerField(min_value=1, max_value=2**62)


class DivisionForm(EntryForm):
    division = forms.IntegerField(min_value=1, max_value=MAX_PLAYERS[Format.LEAGUE], required=False)


class OrganiserForm(forms.Form):
    nick = PlayerField(label=_("Their nick"), widget=forms.TextInput)


class RoundForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=2**31 - 1)


class PairingForm(forms.Form):
    pairing = forms.IntegerField(min_value=1, max_value=2**62)


class CorrectionForm(PairingForm):
    result = forms.TypedChoiceField(label=_("Result"), choices=labels.CORRECTIONS, coerce=Result)


class ProposalForm(forms.Form):
    time = TimeField(label=_("Propose a time"))


class AcceptanceForm(forms.Form):
    accept = forms.DateTimeField()
