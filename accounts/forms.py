from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.utils.translation import gettext_lazy as _

from accounts import nicks, rate_limits
from accounts.models import User
from accounts.models.token import MAX_NAME_LENGTH, Scope
from accounts.pupils import player_named
from accounts.services import mail
from accounts.text import is_blank
from kropki.sentences import printable

# Long enough for any nick that is typed with its accents apart from their letters.
_MAX_TYPED_NICK_LENGTH = 3 * nicks.MAX_LENGTH
_NICK_ATTRIBUTES = {"autocomplete": "username", "autocapitalize": "none"}
# Each costs a password's hash.
_MAX_FORMER_HOLDERS = 3


class NickField(forms.CharField):
    widget = forms.TextInput(_NICK_ATTRIBUTES)

    def __init__(self, **options: Any) -> None:
        options.setdefault("label", _("Nick"))
        options.setdefault("max_length", _MAX_TYPED_NICK_LENGTH)
        super().__init__(**options)


class PlayerField(NickField):
    viewer: User | None = None
    """Unless a form names who is asking, it finds no pupil."""

    def clean(self, value: Any) -> User | None:
        nick = super().clean(value)
        if not nick:
            return None
        if player := player_named(nick, self.viewer).first():
            return player
        raise forms.ValidationError(_("Nobody here is called %(nick)s."), params={"nick": nick})


class NameField(forms.CharField):
    """One line of text with something visible in it."""

    def clean(self, value: Any) -> str:
        if is_blank(name := " ".join(printable(super().clean(value)).split())):
            raise forms.ValidationError(self.error_messages["required"])
        return name


def row_field(*, required: bool = True) -> forms.IntegerField:
    """For the id of a row, such as a user's."""
    return forms.IntegerField(min_value=1, max_value=2**62, required=required)


def _password_field(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, help_text=help_text, strip=False, max_length=1000, widget=widget
    )


class GuestForm(forms.Form):
    nick = NickField(required=False, help_text=_("Leave it empty to get a random one."))

    def clean_nick(self) -> str:
        typed = self.cleaned_data["nick"]
        return nicks.guest_nick(typed) if typed else ""


class NewPasswordForm(auth_forms.SetPasswordMixin, forms.Form):  # type: ignore[type-arg]
    """Django's checks of a new password, under the field names that the site's forms promise."""

    error_messages = {"password_mismatch": _("The two passwords differ.")}

    password1 = _password_field(_("Password"), "new-password", _("At least 8 characters."))
    password2 = _password_field(_("Password again"), "new-password")

    def clean(self) -> None:
        self.validate_passwords()
        self.validate_password_for_user(User(), "password1")


class SignUpForm(NewPasswordForm):
    nick = NickField(help_text=_("2 to 20 Latin or Cyrillic letters, digits or spaces."))
    email = forms.EmailField(
        label=_("E-mail (optional)"),
        help_text=_(
            "For resetting a forgotten password, and for notifications about your"
            " correspondence games. We send a link to confirm it."
        ),
        required=False,
        max_length=254,
    )
    field_order = ["nick"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not mail.is_configured():
            self.fields["email"].help_text = _(
                "This site is not set up to send mail, so an address cannot reset your password."
            )

    def clean_nick(self) -> str:
        return nicks.member_nick(self.cleaned_data["nick"])


class LoginForm(auth_forms.AuthenticationForm):
    username = NickField(widget=forms.TextInput({**_NICK_ATTRIBUTES, "autofocus": True}))
    password = _password_field(_("Password"), "current-password")
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("The nick or the password is wrong."),
    }

    def clean(self) -> dict[str, Any]:
        try:
            return super().clean()
        except forms.ValidationError:
            if (user := self._banned_or_renamed_user()) is None:
                raise
        if user.is_banned:
            raise forms.ValidationError(_("This account is banned."))
        self.user_cache = user
        return self.cleaned_data

    def _banned_or_renamed_user(self) -> User | None:
        """The member with this password whom Django's backend has passed over, if any."""
        nick, password = self.cleaned_data["username"], self.cleaned_data["password"]
        banned = User.objects.with_nick(nick).filter(is_banned=True)
        renamed = User.objects.filter(former_nicks__nick_key=nicks.key_of(nick)).order_by("-pk")
        candidates = *banned, *renamed[:_MAX_FORMER_HOLDERS]
        return next((user for user in candidates if user.check_password(password)), None)


class _GuardedForm(forms.Form):
    """Asks a member for their password, so that nobody at an unattended screen can go on."""

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._user = user
        if user.is_guest:
            self.fields.pop("current", None)

    def _check_password(self, field: str) -> None:
        rate_limits.check("wrong_passwords", str(self._user.pk))
        if not self._user.check_password(self.cleaned_data[field]):
            rate_limits.hit("wrong_passwords", str(self._user.pk))
            raise forms.ValidationError(_("That is not your password."))


class CurrentPasswordForm(_GuardedForm):
    current = _password_field(_("Your current password"), "current-password")

    def clean_current(self) -> None:
        self._check_password("current")


class PasswordForm(_GuardedForm):
    """The same, under the field name that the documented forms promise."""

    password = _password_field(_("Your current password"), "current-password")

    def clean_password(self) -> None:
        self._check_password("password")


class TokenForm(PasswordForm):
    name = NameField(
        label=_("Name"), max_length=MAX_NAME_LENGTH, help_text=_("Which program it is for.")
    )
    scope = forms.TypedChoiceField(
        label=_("What it is for"),
        help_text=_("Every token can read your invitations and your games, private ones too."),
        choices=Scope.choices,
        coerce=Scope,
        initial=Scope.PLAY.value,
        empty_value=Scope.PLAY,
        required=False,
        widget=forms.RadioSelect,
    )
    field_order = ["name", "scope"]


class ChangePasswordForm(NewPasswordForm, CurrentPasswordForm):
    password1 = _password_field(_("New password"), "new-password", _("At least 8 characters."))


class ChangeEmailForm(CurrentPasswordForm):
    email = forms.EmailField(
        label=_("E-mail"),
        help_text=_("Leave it empty to remove your address."),
        required=False,
        max_length=254,
    )
    field_order = ["email"]

    def clean_email(self) -> str:
        address: str = self.cleaned_data["email"]
        if address and not mail.is_configured():
            raise forms.ValidationError(_("No address can be confirmed on a site without mail."))
        return address


class PasswordResetForm(forms.Form):
    email = forms.EmailField(label=_("E-mail"), max_length=254)
