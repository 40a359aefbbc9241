"""The filters in the address of the history, of its export and of the API."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import instants, labels
from games.fields import PlayerField, SizeField
from games.history.search import Cursor, Search

_CURSOR = re.compile(r"(-?[0-9]{1,13})_([0-9A-Za-z]{1,20})")
_RESULTS = {
    "won": _("The player won"),
    "lost": _("The player lost"),
    "blue": _("Blue won"),
    "red": _("Red won"),
    "draw": _("Draw"),
}
_SOURCES = {"played": _("Played here"), "imported": _("Imported")}


class _CursorField(forms.CharField):
    def clean(self, value: Any) -> Cursor | None:
        if not (text := super().clean(value)):
            return None
        if cursor := _CURSOR.fullmatch(text):
            return Cursor(instants.as_datetime(int(cursor[1])), cursor[2])
        raise forms.ValidationError(_("The link to this page is not whole. Search again."))


def _any_of(label: Any, choices: Mapping[Any, Any]) -> forms.ChoiceField:
    pairs = [("", _("Any")), *((str(value), text) for value, text in choices.items())]
    return forms.ChoiceField(label=label, choices=pairs, required=False)


def _day(label: Any) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        validators=[MaxValueValidator(date(2999, 12, 31))],
        error_messages={"invalid": _("Give a date like 2026-12-31.")},
        widget=forms.DateInput({"type": "date"}),
    )


class Filters(forms.Form):
    player = forms.CharField(label=_("Player"), required=False, max_length=100)
    opponent = forms.CharField(label=_("Opponent"), required=False, max_length=100)
    variant = _any_of(_("Rules"), labels.VARIANTS)
    size = SizeField(label=_("Board"), required=False, widget=forms.TextInput({"list": "sizes"}))
    result = _any_of(_("Result"), _RESULTS)
    ending = _any_of(_("Ending"), labels.ENDINGS)
    since = _day(_("From"))
    until = _day(_("To"))
    source = _any_of(_("Source"), _SOURCES)
    after = _CursorField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        chosen = self.cleaned_data
        names = {field: chosen[field] for field in ("player", "opponent") if chosen.get(field)}
        self._names = tuple(names.values())
        self._players: list[User | None] = []
        if chosen.get("source") != "imported":
            for field, nick in names.items():
                try:
                    self._players.append(PlayerField().clean(nick))
                except forms.ValidationError as error:
                    self.add_error(field, error)
        needs_player = chosen.get("result") in ("won", "lost")
        if needs_player and ("player" not in names or chosen.get("source") == "imported"):
            self.add_error("result", _("Name a player of this site, or choose Blue or Red."))
        if chosen.get("since") and chosen.get("until") and chosen["since"] > chosen["until"]:
            self.add_error("until", _("The last day is before the first."))

    def search(self, viewer: User | None) -> Search:
        chosen = self.cleaned_data
        player, opponent = [*self._players, None, None][:2]
        return Search(
            viewer=viewer,
            player=player,
            opponent=opponent,
            names=self._names,
            since=chosen["since"] and _midnight(chosen["since"]),
            before=chosen["until"] and _midnight(chosen["until"] + timedelta(days=1)),
            **{name: chosen[name] for name in ("source", "variant", "size", "result", "ending")},
        )


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
