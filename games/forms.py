"""The forms that start a game. Any field may be left out, and then takes its default."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games import labels
from games.fields import PlayerField, SizeField
from games.models import Invitation
from kropki import Colour, Options, Start, Variant
from kropki.clock import TimeControl
from kropki.computer.thought import LEVELS
from kropki.options import (
    HANDICAPS,
    SHORTEST_SIDE_FOR_FOUR_CROSSES,
    NoRoomForCrosses,
    NoRoomForHandicap,
)

_CLOCKS = {"increment": _("Increment"), "delay": _("Delay"), "none": _("No clock")}


def _one_of(label: Any, choices: Mapping[Any, Any], initial: str) -> forms.ChoiceField:
    pairs = [(str(value), text) for value, text in choices.items()]
    return forms.ChoiceField(label=label, choices=pairs, initial=initial, widget=forms.RadioSelect)


class TermsForm(forms.Form):
    variant = _one_of(_("Rules"), labels.VARIANTS, Variant.TERRITORY.value)
    size = SizeField(label=_("Board"), initial="20x20")
    start = _one_of(_("Start"), labels.STARTS, Start.EMPTY.value)
    clock = _one_of(_("Clock"), _CLOCKS, "increment")
    minutes = forms.DecimalField(
        label=_("Minutes each"),
        initial=3,
        min_value=Decimal("0.25"),
        max_value=180,
        decimal_places=2,
    )
    seconds = forms.IntegerField(label=_("Seconds a move"), initial=15, min_value=0, max_value=180)
    colour = _one_of(
        _("Your colour"),
        {Invitation.RANDOM_COLOUR: _("Random"), **labels.COLOURS},
        Invitation.RANDOM_COLOUR,
    )
    handicap = forms.TypedChoiceField(
        label=_("Handicap dots for Blue"),
        choices=[(0, _("None")), *((dots, dots) for dots in HANDICAPS)],
        coerce=int,
        initial=0,
    )
    instant_win = forms.IntegerField(
        label=_("Instant win at a lead of"),
        help_text=_("0 is off. 15 is usual."),
        initial=0,
        min_value=0,
        max_value=999,
    )
    private = forms.BooleanField(
        label=_("Private"),
        help_text=_("The game is in no list but the players' own. Only its link opens it."),
        required=False,
    )

    def __init__(self, data: Mapping[str, str] | None = None, **options: Any) -> None:
        if data is not None:
            given = {name: value for name, value in data.items() if value}
            defaults = {name: field.initial for name, field in self.base_fields.items()}
            if "opponent" in given:
                defaults["audience"] = Invitation.Audience.PLAYER
            if given.get("clock") == "none":
                # The page hides these, so a fault in one could not be seen.
                given = {name: given[name] for name in given.keys() - {"minutes", "seconds"}}
            data = defaults | given
        super().__init__(data, **options)

    def clean(self) -> None:
        if not self.errors:
            self._check_room()

    def _check_room(self) -> None:
        try:
            self.options()
        except NoRoomForCrosses:
            message = _("Four crosses need at least %(side)d points a side.")
            self.add_error("start", message % {"side": SHORTEST_SIDE_FOR_FOUR_CROSSES})
        except NoRoomForHandicap:
            self.add_error("handicap", _("The board is too small for this start and handicap."))

    def options(self) -> Options:
        chosen = self.cleaned_data
        width, height = chosen["size"]
        variant, start = Variant(chosen["variant"]), Start(chosen["start"])
        return Options(variant, width, height, start, chosen["handicap"], chosen["instant_win"])

    def time_control(self) -> TimeControl | None:
        chosen = self.cleaned_data
        if chosen["clock"] == "none":
            return None
        main, each_move = int(chosen["minutes"] * 60_000), chosen["seconds"] * 1000
        if chosen["clock"] == "delay":
            return TimeControl(main, delay=each_move)
        return TimeControl(main, increment=each_move)

    def chosen_colour(self) -> Colour | None:
        colour = self.cleaned_data["colour"]
        return None if colour == Invitation.RANDOM_COLOUR else Colour(colour)


class InvitationForm(TermsForm):
    audience = _one_of(
        _("Opponent"),
        {"anyone": _("Anyone"), "link": _("Whoever gets my link"), "player": _("One player")},
        "anyone",
    )
    private = forms.BooleanField(
        label=_("Private"),
        help_text=_(
            "Neither the invitation nor the game is in any list but the players' own."
            " Send the link, or name a player."
        ),
        required=False,
    )
    opponent = PlayerField(label=_("Their nick"), required=False, widget=forms.TextInput)
    stakes = _one_of(_("Ratings"), {"casual": _("Casual"), "rated": _("Rated")}, "casual")

    unlisted_if_private = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        chosen = self.cleaned_data
        is_for_anyone = chosen.get("audience") == Invitation.Audience.ANYONE
        if is_for_anyone and chosen["private"] and chosen["unlisted_if_private"]:
            chosen["audience"] = Invitation.Audience.LINK
        if chosen.get("audience") != Invitation.Audience.PLAYER:
            self.errors.pop("opponent", None)
            chosen["opponent"] = None
        elif "opponent" not in self.errors and not chosen["opponent"]:
            self.add_error("opponent", _("Say whom you invite."))
        super().clean()


class ComputerForm(TermsForm):
    level = _one_of(_("Level"), {level: level for level in LEVELS}, "2")
    size = SizeField(label=_("Board"), initial="15x15")
    start = _one_of(_("Start"), labels.STARTS, Start.CROSS.value)
    clock = _one_of(_("Clock"), _CLOCKS, "none")
