from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import AuthenticationForm
from django.utils.translation import gettext_lazy as _

from accounts import nicks, rate_limits
from accounts.models import User
from accounts.services import outbox

# Long enough for any nick that is typed with its accents apart from their letters.
_LONGEST_TYPED = 3 * nicks.MAX_LENGTH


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


class NewPasswordForm(forms.Form):
    password1 = _new_password(_("Password"), help_text=_("At least 8 characters."))
    password2 = _new_password(_("Password again"))

    def clean_password1(self) -> str:
        password: str = self.cleaned_data["password1"]
        password_validation.validate_password(password)
        return password

    def clean_password2(self) -> str:
        again: str = self.cleaned_data["password2"]
        if again != self.data.get("password1"):
            raise forms.ValidationError(_("The two passwords differ."))
        return again


class SignUpForm(NewPasswordForm):
    nick = NickField(help_text=_("2 to 20 letters or digits. Polish letters are welcome."))
    email = forms.EmailField(
        label=_("E-mail (optional)"),
        help_text=_("Only for resetting a forgotten password. We send a link to confirm it."),
        required=False,
        max_length=254,
    )
    field_order = ["nick"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not outbox.is_set_up():
            self.fields["email"].help_text = _(
                "This site is not set up to send mail, so an address cannot reset your password."
            )

    def clean_nick(self) -> str:
        return nicks.member_nick(self.cleaned_data["nick"])


class LogInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The nick or the password is wrong."),
    }

    def get_invalid_login_error(self) -> forms.ValidationError:
        user = User.objects.with_nick(self.cleaned_data["username"]).filter(is_banned=True).first()
        if user and user.check_password(self.cleaned_data["password"]):
            return forms.ValidationError(_("This account is banned."))
        return super().get_invalid_login_error()


class OwnPasswordForm(forms.Form):
    """For changes that someone at an unattended screen must not be able to make."""

    current = forms.CharField(
        label=_("Your current password"),
        strip=False,
        max_length=1000,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._user = user
        if user.is_guest:
            del self.fields["current"]

    def clean_current(self) -> None:
        rate_limits.check("wrong_passwords", str(self._user.pk))
        if not self._user.check_password(self.cleaned_data["current"]):
            rate_limits.hit("wrong_passwords", str(self._user.pk))
            raise forms.ValidationError(_("That is not your password."))


class ChangePasswordForm(NewPasswordForm, OwnPasswordForm):
    password1 = _new_password(_("New password"), help_text=_("At least 8 characters."))


class ChangeEmailForm(OwnPasswordForm):
    email = forms.EmailField(
        label=_("E-mail"),
        help_text=_("Leave it empty to remove your address."),
        required=False,
        max_length=254,
    )
    field_order = ["email"]

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        if address and not outbox.is_set_up():
            raise forms.ValidationError(_("No address can be confirmed on a site without mail."))
        return address


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label=_("E-mail"), max_length=254)
