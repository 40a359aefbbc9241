"""How a person likes the site. A user's follow the account, and a visitor's stay in the session."""

from math import dist
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.authentication import authenticated_user
from accounts.locales import zone_names

SESSION_KEY = "preferences"

LOOKS = [
    (_("Standard"), {"dots": "solid", "realms": "filled", "dot_size": "large"}),
    (_("Colour-blind"), {"dots": "mixed", "realms": "hatched", "dot_size": "medium"}),
]
"""Presets, each with the values that it fills in beyond `LOOK_BASE`."""
LOOK_BASE = {"line_width": "medium", "palette": "classic"}

# Between two colours as points of RGB space, whose sides are 255 long.
_MIN_COLOUR_DISTANCE = 60


def _radio_field(
    label: Any, help_text: Any = "", initial: str = "", **choices: Any
) -> forms.ChoiceField:
    """An optional choice among radio buttons, whose default is the first unless it is named."""
    return forms.ChoiceField(
        label=label,
        help_text=help_text,
        choices=list(choices.items()),
        initial=initial or next(iter(choices)),
        required=False,
        widget=forms.RadioSelect,
    )


def _colour_field(label: Any, initial: str) -> forms.RegexField:
    return forms.RegexField(
        r"\A#[0-9a-fA-F]{6}\Z",
        max_length=7,
        label=label,
        initial=initial,
        required=False,
        widget=forms.ColorInput,
        error_messages={"invalid": _("Enter a colour like #1f48b8.")},
    )


class PreferencesForm(forms.Form):
    """Each value reaches the scripts and the style sheets as a `data-` attribute of the page."""

    theme = _radio_field(_("Theme"), auto=_("Match my device"), light=_("Light"), dark=_("Dark"))

    dot_size = _radio_field(
        _("Dot size"), initial="large", small=_("Small"), medium=_("Medium"), large=_("Large")
    )
    line_width = _radio_field(
        _("Line width"), initial="medium", thin=_("Thin"), medium=_("Normal"), thick=_("Thick")
    )
    dots = _radio_field(_("Dots"), solid=_("Solid"), hollow=_("Hollow"), mixed=_("Hollow for Red"))
    realms = _radio_field(_("Realms"), filled=_("Filled"), hatched=_("Hatched"))
    palette = _radio_field(
        _("Colours"),
        classic=_("Blue and red"),
        amber=_("Blue and amber"),
        contrast=_("High contrast"),
        custom=_("Custom"),
    )
    blue_ink = _colour_field(_("Blue's colour"), "#2f6be0")
    red_ink = _colour_field(_("Red's colour"), "#e0402f")
    coordinates = _radio_field(_("Coordinates"), on=_("Shown"), off=_("Hidden"))

    sound = _radio_field(
        _("Sound theme"), soft=_("Soft"), bell=_("Bell"), wood=_("Wood"), off=_("Silent")
    )
    volume = forms.IntegerField(
        label=_("Volume"),
        initial=50,
        min_value=0,
        max_value=100,
        required=False,
        widget=forms.NumberInput({"type": "range"}),
    )
    low_time_seconds = forms.IntegerField(
        label=_("Warn of low time at (seconds)"),
        initial=10,
        min_value=1,
        max_value=300,
        required=False,
    )

    confirmation = _radio_field(
        _("Confirm each move"), touch=_("On a touch screen"), always=_("Always"), never=_("Never")
    )
    closing = _radio_field(
        _("Closing realms on territory rules"),
        _("Strong players often leave a pool open, so that the opponent must feed it."),
        chosen=_("I choose"),
        all=_("Close all that I can"),
    )

    def values(self) -> dict[str, str]:
        """Every preference. One that the post left out stays as it was."""
        given = {
            name: str(value) for name, value in self.cleaned_data.items() if value or value == 0
        }
        return {**self.initial, **given}

    def clean(self) -> None:
        values = self.values()
        inks = (bytes.fromhex(values[name][1:]) for name in ("blue_ink", "red_ink"))
        differ_by_ink_alone = values["palette"] == "custom" and values["dots"] != "mixed"
        if differ_by_ink_alone and dist(*inks) < _MIN_COLOUR_DISTANCE:
            self.add_error("red_ink", _("The two colours are too alike to tell the sides apart."))


class LocaleForm(forms.Form):
    """What only a member has stored."""

    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES, required=False)
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("Both apply on all your devices, and to your e-mails."),
        choices=lambda: [(name, name.replace("_", " ")) for name in sorted(zone_names())],
        required=False,
    )


def preferences_of(request: HttpRequest) -> dict[str, str]:
    """Every preference of whoever is asking, with the defaults filled in."""
    user = authenticated_user(request)
    stored = user.preferences if user else request.session.get(SESSION_KEY, {})
    fields = PreferencesForm.base_fields
    return {name: _or_default(field, stored.get(name)) for name, field in fields.items()}


def _or_default(field: forms.Field, stored: str | None) -> str:
    """A session may outlive a choice that it holds."""
    is_offered = not isinstance(field, forms.ChoiceField) or field.valid_value(stored)
    return stored if stored and is_offered else str(field.initial)


def context(request: HttpRequest) -> dict[str, object]:
    return {"preferences": preferences_of(request)}
