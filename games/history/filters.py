"""The filters in the address of the history, of its export and of the API."""

import re
from collections.abc import Mapping
from datetime import date, tzinfo
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext_lazy as _

from accounts.locales import zone_named
from accounts.models import User
from games import labels
from games.fields import SizeField
from games.history import players
from games.history.players import Player
from games.history.search import Cursor, Search
from runtime import timestamps

_CURSOR = re.compile(r"(-?[0-9]{1,13})_([0-9A-Za-z]{1,20})")
_RESULTS = {
    "won": _("The player won"),
    "lost": _("The player lost"),
    "blue": _("Blue won"),
    "red": _("Red won"),
    "draw": _("Draw"),
}
_SOURCES = {"played": _("Played here"), "imported": _("Imported")}


class CursorField(forms.CharField):
    def clean(self, value: Any) -> Cursor | None:
        if not (text := super().clean(value)):
            return None
        if cursor := _CURSOR.fullmatch(text):
            return Cursor(timestamps.to_datetime(int(cursor[1])), cursor[2])
        raise forms.ValidationError(_("The link to this page is incomplete. Search again."))


class _ZoneField(forms.CharField):
    def clean(self, value: Any) -> tzinfo:
        if zone := zone_named(super().clean(value) or "UTC"):
            return zone
        raise forms.ValidationError(_("Enter a time zone like Europe/Warsaw."))


def _optional_choice_field(label: Any, choices: Mapping[Any, Any]) -> forms.ChoiceField:
    pairs = [("", _("Any")), *((str(value), text) for value, text in choices.items())]
    return forms.ChoiceField(label=label, choices=pairs, required=False)


def _date_field(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        validators=[MaxValueValidator(date(2999, 12, 31))],
        error_messages={"invalid": _("Enter a date like 2026-12-31.")},
        widget=forms.DateInput({"type": "date"}),
    )


class Filters(forms.Form):
    player = forms.CharField(label=_("Player"), required=False, max_length=100)
    opponent = forms.CharField(label=_("Opponent"), required=False, max_length=100)
    variant = _optional_choice_field(_("Rules"), labels.VARIANTS)
    size = SizeField(label=_("Board"), required=False, widget=forms.TextInput({"list": "sizes"}))
    result = _optional_choice_field(_("Result"), _RESULTS)
    ending = _optional_choice_field(_("Ending"), labels.ENDINGS)
    since = _date_field(_("From"))
    until = _date_field(_("To"))
    source = _optional_choice_field(_("Source"), _SOURCES)
    event = forms.RegexField(
        r"\A[0-9A-Za-z]{1,12}\Z", max_length=12, required=False, widget=forms.HiddenInput
    )
    tz = _ZoneField(max_length=64, required=False, widget=forms.HiddenInput)
    match = forms.ChoiceField(
        choices=[("exact", "exact"), ("start", "start")], required=False, widget=forms.HiddenInput
    )
    after = CursorField(max_length=40, required=False, widget=forms.HiddenInput)

    def __init__(
        self, data: Mapping[str, str], viewer: User | None = None, **defaults: str
    ) -> None:
        """`defaults` stand in for fields that `data` leaves empty."""
        super().__init__(defaults | {name: value for name, value in data.items() if value})
        self._viewer = viewer

    def clean(self) -> None:
        cleaned = self.cleaned_data
        if cleaned.get("result") in ("won", "lost") and not cleaned.get("player"):
            self.add_error("result", _("Name a player, or choose Blue or Red."))
        if cleaned.get("since") and cleaned.get("until") and cleaned["since"] > cleaned["until"]:
            self.add_error("until", _("The last day is before the first."))
        fields = [field for field in ("player", "opponent") if cleaned.get(field)]
        self._players = [self._player_in(field) for field in fields]

    def _player_in(self, field: str) -> Player:
        name, source = self.cleaned_data[field], self.cleaned_data.get("source")
        matches_prefix = self.cleaned_data.get("match") == "start"
        found = players.exactly(name, self._viewer)
        if not found and matches_prefix:
            found = players.starting_with(name, self._viewer)
        elif source != "imported" and not (
            matches_prefix and (field == "opponent" or not found.user_ids)
        ):
            # A published record's player is not the member of the same name.
            found = found._replace(imported_names=(), own_imported_names=found.imported_names)
        elif not matches_prefix:
            found = found._replace(user_ids=())
        if not found and source != "imported":
            self.add_error(field, _("Nobody here is called %(nick)s.") % {"nick": name})
        return found

    def search(self) -> Search:
        cleaned = self.cleaned_data
        player, opponent = [*self._players, None, None][:2]
        names = ("source", "variant", "size", "result", "ending", "since", "until")
        return Search(
            viewer=self._viewer,
            player=player,
            opponent=opponent,
            tournament_id=cleaned["event"],
            zone=cleaned["tz"],
            **{name: cleaned[name] for name in names},
        )
