"""How a person likes the site. A user's follow the account, and a visitor's stay in the session."""

from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import User

SESSION_KEY = "preferences"


def _one_of(label: Any, help_text: Any = "", **choices: Any) -> forms.ChoiceField:
    """The first choice is the default."""
    return forms.ChoiceField(
        label=label,
        help_text=help_text,
        choices=list(choices.items()),
        initial=next(iter(choices)),
        required=False,
        widget=forms.RadioSelect,
    )


class PreferencesForm(forms.Form):
    theme = _one_of(_("Theme"), auto=_("As my device"), light=_("Light"), dark=_("Dark"))
    palette = _one_of(
        _("Inks"),
        _("Red's dots are always hollow, and the two sides' realms are hatched opposite ways."),
        classic=_("Blue and red"),
        amber=_("Blue and amber"),
        contrast=_("High contrast"),
    )
    coordinates = _one_of(_("Coordinates"), on=_("Shown"), off=_("Hidden"))
    sound = _one_of(_("Sound"), on=_("On"), off=_("Off"))
    confirmation = _one_of(
        _("Confirm each move"), touch=_("On a touch screen"), always=_("Always"), never=_("Never")
    )
    closing = _one_of(
        _("Closing realms on territory rules"),
        _("Strong players often leave a pool open, so that the opponent must feed it."),
        chosen=_("I choose"),
        all=_("Close all that I can"),
    )


def preferences_of(request: HttpRequest) -> dict[str, str]:
    user = getattr(request, "user", None)
    if isinstance(user, User):
        stored = user.preferences
    else:
        stored = getattr(request, "session", {}).get(SESSION_KEY, {})
    fields = PreferencesForm.base_fields
    return {name: stored.get(name) or field.initial for name, field in fields.items()}


def context(request: HttpRequest) -> dict[str, object]:
    return {"preferences": preferences_of(request)}
