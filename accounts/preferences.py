"""How a person likes the site. A user's follow the account, and a visitor's stay in the session."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.authentication import authenticated_user

SESSION_KEY = "preferences"


def _radio_field(label: Any, help_text: Any = "", **choices: Any) -> forms.ChoiceField:
    """An optional choice among radio buttons, whose default is the first."""
    return forms.ChoiceField(
        label=label,
        help_text=help_text,
        choices=list(choices.items()),
        initial=next(iter(choices)),
        required=False,
        widget=forms.RadioSelect,
    )


class PreferencesForm(forms.Form):
    theme = _radio_field(_("Theme"), auto=_("As my device"), light=_("Light"), dark=_("Dark"))
    palette = _radio_field(
        _("Inks"),
        _("Red's dots are always hollow, and the two sides' realms are hatched opposite ways."),
        classic=_("Blue and red"),
        amber=_("Blue and amber"),
        contrast=_("High contrast"),
    )
    coordinates = _radio_field(_("Coordinates"), on=_("Shown"), off=_("Hidden"))
    sound = _radio_field(_("Sound"), on=_("On"), off=_("Off"))
    confirmation = _radio_field(
        _("Confirm each move"), touch=_("On a touch screen"), always=_("Always"), never=_("Never")
    )
    closing = _radio_field(
        _("Closing realms on territory rules"),
        _("Strong players often leave a pool open, so that the opponent must feed it."),
        chosen=_("I choose"),
        all=_("Close all that I can"),
    )


def preferences_of(request: HttpRequest) -> dict[str, str]:
    """Every preference of whoever is asking, with the defaults filled in."""
    user = authenticated_user(request)
    stored = user.preferences if user else request.session.get(SESSION_KEY, {})
    fields = PreferencesForm.base_fields
    return {name: stored.get(name) or field.initial for name, field in fields.items()}


def context(request: HttpRequest) -> dict[str, object]:
    return {"preferences": preferences_of(request)}
