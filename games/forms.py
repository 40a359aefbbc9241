"""The forms that start a game. Any field may be left out, and then takes its default."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Self, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import PlayerField
from accounts.models import User
from games import labels
from games.fields import SizeField
from games.lobby import computer_games, invitations
from games.models import Game, Invitation, StartingPosition
from games.rules.permissions import VariantNotAllowed, VariantNotAllowedWithComputer
from kropki import Colour, Options, Start, Variant
from kropki.clock import TimeControl
from kropki.computer.thought import LEVELS
from kropki.options import (
    HANDICAPS,
    MIN_SIDE_FOR_FOUR_CROSSES,
    NoRoomForCrosses,
    NoRoomForHandicap,
)
from runtime import ids

_CLOCKS = {"increment": _("Increment"), "delay": _("Delay"), "none": _("No clock")}
DAYS_A_MOVE = (1, 2, 3, 5, 7, 14)


def radio_field(label: Any, choices: Mapping[Any, Any], initial: str) -> forms.ChoiceField:
    pairs = [(str(value), text) for value, text in choices.items()]
    return forms.ChoiceField(label=label, choices=pairs, initial=initial, widget=forms.RadioSelect)


def _unused_with(clock: str) -> set[str]:
    used = {"days": {"days"}, "none": set()}.get(clock, {"minutes", "seconds"})
    return {"minutes", "seconds", "days"} - used


class TermsForm(forms.Form):
    variant = radio_field(_("Rules"), labels.VARIANTS, Variant.TERRITORY.value)
    size = SizeField(label=_("Board"), initial="20x20")
    start = radio_field(_("Start"), labels.STARTS, Start.EMPTY.value)
    clock = radio_field(_("Clock"), _CLOCKS, "increment")
    minutes = forms.DecimalField(
        label=_("Minutes per player"),
        initial=3,
        min_value=Decimal("0.25"),
        max_value=180,
        decimal_places=2,
    )
    seconds = forms.IntegerField(
        label=_("Seconds per move"), initial=15, min_value=0, max_value=180
    )
    colour = radio_field(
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
    live_count = forms.BooleanField(
        label=_("Show the count during play"),
        help_text=_(
            "On territory rules, the players see the pools and a score that includes them."
        ),
        required=False,
    )
    private = forms.BooleanField(
        label=_("Private"),
        help_text=_("Only the players see the game listed. Anyone with its link can open it."),
        required=False,
    )

    def __init__(
        self,
        data: Mapping[str, str] | None = None,
        starting_position: StartingPosition | None = None,
        **options: Any,
    ) -> None:
        self.starting_position = starting_position
        if data is not None:
            given = {name: value for name, value in data.items() if value}
            defaults = {name: field.initial for name, field in self.base_fields.items()}
            if "opponent" in given:
                defaults["audience"] = Invitation.Audience.PLAYER
            # The page hides these, so an error in one could not be seen.
            unused = _unused_with(given.get("clock", defaults["clock"]))
            given = {name: given[name] for name in given.keys() - unused}
            data = defaults | self._fixed_by_position() | given
        super().__init__(data, **options)

    def _fixed_by_position(self) -> dict[str, str]:
        if not (starting_position := self.starting_position):
            return {}
        return {
            "variant": starting_position.variant,
            "size": f"{starting_position.width}x{starting_position.height}",
            "start": Start.EMPTY,
            "handicap": "0",
        }

    def clean_instant_win(self) -> int:
        lead: int = self.cleaned_data["instant_win"]
        start = self.starting_position
        if start and 0 < lead <= abs(start.opening.board.score.lead):
            raise forms.ValidationError(_("One side has that lead already."))
        return lead

    def clean(self) -> None:
        if not self.errors:
            self._check_position_holds()
        if not self.errors:
            self._check_board_fits()

    def _check_position_holds(self) -> None:
        for name, value in self._fixed_by_position().items():
            if self.cleaned_data[name] != self.fields[name].clean(value):
                message = _("“%(field)s” comes from the position, and cannot be changed.")
                self.add_error(None, message % {"field": self.fields[name].label})

    def _check_board_fits(self) -> None:
        try:
            self.options()
        except NoRoomForCrosses:
            message = _("Four crosses need at least %(side)d points a side.")
            self.add_error("start", message % {"side": MIN_SIDE_FOR_FOUR_CROSSES})
        except NoRoomForHandicap:
            self.add_error("handicap", _("The board is too small for this start and handicap."))

    def options(self) -> Options:
        cleaned = self.cleaned_data
        width, height = cleaned["size"]
        variant, start = Variant(cleaned["variant"]), Start(cleaned["start"])
        return Options(variant, width, height, start, cleaned["handicap"], cleaned["instant_win"])

    def time_control(self) -> TimeControl | None:
        cleaned = self.cleaned_data
        if cleaned["clock"] == "none":
            return None
        if cleaned["clock"] == "days":
            return TimeControl.correspondence(int(cleaned["days"]))
        main, per_move_ms = int(cleaned["minutes"] * 60_000), cleaned["seconds"] * 1000
        if cleaned["clock"] == "delay":
            return TimeControl(main, delay=per_move_ms)
        return TimeControl(main, increment=per_move_ms)

    def chosen_colour(self) -> Colour | None:
        colour = self.cleaned_data["colour"]
        return None if colour == Invitation.RANDOM_COLOUR else Colour(colour)

    def has_live_count(self) -> bool:
        return bool(self.cleaned_data["live_count"]) and self.options().variant is Variant.TERRITORY

    def worth_remembering(self) -> dict[str, str]:
        """The valid form's fields as text, without what belongs to this one game."""
        cleaned = self.cleaned_data
        skipped = {"opponent", "answer_to", *_unused_with(cleaned["clock"])}
        if self.starting_position:
            skipped |= {*self._fixed_by_position(), "colour", "stakes"}
        if cleaned.get("opponent"):
            skipped.add("audience")
        ticks = {name: "on" if cleaned[name] else "" for name in ("private", "live_count")}
        values = cleaned | ticks | {"size": "{}x{}".format(*cleaned["size"])}
        return {name: str(value) for name, value in values.items() if name not in skipped}


class PeoplesTermsForm(TermsForm):
    """Adds what only a game between people can have."""

    clock = radio_field(_("Clock"), _CLOCKS | {"days": _("Correspondence")}, "increment")
    days = radio_field(_("Days per move"), {days: days for days in DAYS_A_MOVE}, "3")
    stakes = radio_field(_("Ratings"), {"casual": _("Casual"), "rated": _("Rated")}, "casual")


class InvitationForm(PeoplesTermsForm):
    name, page, model = "invitation", "invitations/new.html", Invitation
    variant_refusal = VariantNotAllowed

    audience = radio_field(
        _("Opponent"),
        {"anyone": _("Anyone"), "link": _("By link"), "player": _("One player")},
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
    answer_to = forms.RegexField(r"\A[0-9A-Za-z]+\Z", max_length=ids.LENGTH, required=False)

    def made_by(self, inviter: User | None) -> Self:
        """Lets it find the pupils of the inviter's classes. Call it before it is validated."""
        cast(PlayerField, self.fields["opponent"]).viewer = inviter
        return self

    def clean_answer_to(self) -> Invitation | None:
        invitation_id = self.cleaned_data["answer_to"]
        found = Invitation.objects.filter(pk=invitation_id).first() if invitation_id else None
        if invitation_id and not found:
            raise forms.ValidationError(_("This invitation has expired."))
        return found

    def clean(self) -> None:
        cleaned = self.cleaned_data
        if cleaned.get("audience") != Invitation.Audience.PLAYER:
            self.errors.pop("opponent", None)
            cleaned["opponent"] = None
        elif "opponent" not in self.errors and not cleaned["opponent"]:
            self.add_error("opponent", _("Enter the nick of the player to invite."))
        super().clean()

    def save(self, inviter: User) -> Invitation:
        """Raises `Refusal`."""
        return invitations.invite(
            inviter,
            self.options(),
            self.time_control(),
            colour=self.chosen_colour(),
            invitee=self.cleaned_data["opponent"],
            by_link=self.cleaned_data["audience"] == Invitation.Audience.LINK,
            is_private=self.cleaned_data["private"],
            is_rated=self.cleaned_data["stakes"] == "rated",
            has_live_count=self.has_live_count(),
            answer_to=self.cleaned_data["answer_to"],
            starting_position=self.starting_position,
        )


class ComputerForm(TermsForm):
    name, page, model = "computer", "invitations/computer.html", Game
    variant_refusal = VariantNotAllowedWithComputer

    level = radio_field(_("Level"), {level: level for level in LEVELS}, "2")
    size = SizeField(label=_("Board"), initial="15x15")
    start = radio_field(_("Start"), labels.STARTS, Start.CROSS.value)
    clock = radio_field(_("Clock"), _CLOCKS, "none")

    def save(self, player: User) -> Game:
        """Raises `Refusal`."""
        return computer_games.start(
            player,
            self.options(),
            self.time_control(),
            colour=self.chosen_colour(),
            level=int(self.cleaned_data["level"]),
            has_live_count=self.has_live_count(),
            is_private=self.cleaned_data["private"],
            starting_position=self.starting_position,
        )
