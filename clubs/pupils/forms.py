from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts import nicks
from accounts.forms import LoginForm, NameField, NewPasswordForm, NickField
from accounts.models import Club, User
from accounts.name_lists.forms import MAX_NAME_LENGTH
from clubs.pupils import credentials


class RealNameForm(forms.Form):
    name = NameField(
        label=_("Real name"),
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"spellcheck": "false", "autocomplete": "off"}),
    )


class MoveForm(forms.Form):
    to = forms.ModelChoiceField(Club.objects.none(), label=_("Move to another class"))

    def __init__(self, teacher: User, club: Club, *args: Any) -> None:
        super().__init__(*args)
        led = Club.objects.led_by(teacher.pk).filter(kind=Club.Kind.CLASS)
        self.classes = led.exclude(pk=club.pk).order_by("name")
        self.fields["to"].queryset = self.classes  # type: ignore[attr-defined]


class CardForm(LoginForm):
    """Takes the secret of a card's QR code, or else its nick and password."""

    secret = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def clean_password(self) -> str:
        typed: str = self.cleaned_data["password"]
        holders = User.objects.with_nick(self.cleaned_data.get("username", ""))
        is_pupil = holders.exclude(classroom=None).exists()
        return (is_pupil and credentials.as_printed(typed)) or typed


class ClaimForm(NewPasswordForm):
    code = forms.CharField(
        label=_("Code from the teacher"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    nick = NickField(
        label=_("New nick (optional)"),
        help_text=_("Everyone will see it, so do not use your real name."),
        required=False,
    )
    field_order = ["code", "nick"]

    def clean_nick(self) -> str:
        typed = self.cleaned_data["nick"]
        return nicks.member_nick(typed) if typed else ""
