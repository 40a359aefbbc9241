from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext_lazy as _

from accounts import nicks

# Long enough for any nick that is typed with its accents apart from their letters.
_LONGEST_TYPED = 3 * nicks.LONGEST


class NickField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"autocomplete": "username", "autocapitalize": "none"})
        defaults: dict[str, Any] = {
            "label": _("Nick"),
            "max_length": _LONGEST_TYPED,
            "widget": widget,
        }
        super().__init__(**defaults | options)


def _new_password(label: Any, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


class GuestForm(forms.Form):
    nick = NickField(required=False, help_text=_("Leave it empty, and we will make one up."))

    def clean_nick(self) -> str:
        typed = self.cleaned_data["nick"]
        return nicks.guest_nick(typed) if typed else ""


class SignUpForm(forms.Form):
    nick = NickField(help_text=_("2 to 20 letters or digits. Polish letters are welcome."))
    password1 = _new_password(_("Password"), help_text=_("At least 8 characters."))
    password2 = _new_password(_("Password again"))
    email = forms.EmailField(label=_("E-mail (optional)"), required=False, max_length=254)

    def clean_nick(self) -> str:
        return nicks.member_nick(self.cleaned_data["nick"])

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        password_validation.validate_password(password)
        return password

    def clean_password2(self) -> str:
        again: str = self.cleaned_data["password2"]
        if again != self.data.get("password1"):
            raise forms.ValidationError(_("The two passwords differ."))
        return again


class LogInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The nick or the password is wrong."),
    }
