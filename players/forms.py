from typing import Any

from django import forms
from django.utils.functional import lazy
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import Privacy
from accounts.text import is_blank
from games.history import other_nicks, picture_pool
from kropki.sentences import printable
from kropki.sgf.digest import MAX_NAME_LENGTH
from players import alerts, avatars
from players.models import MAX_TEXT_LENGTH, Report


class _TextareaField(forms.CharField):
    def __init__(self, label: Any, help_text: Any = "", rows: int = 5) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(
            label=label,
            help_text=help_text,
            required=False,
            max_length=MAX_TEXT_LENGTH,
            widget=widget,
        )

    def to_python(self, value: Any) -> str:
        """Drops invisible text, and makes a line break one character, as browsers count it."""
        text = super().to_python(value) or ""
        return "" if is_blank(text) else text.replace("\r\n", "\n")


class ProfileForm(forms.Form):
    words = _TextareaField(_("A few words about you"))
    avatar = forms.FileField(
        label=_("A new picture"),
        help_text=_("JPEG, PNG, WebP or GIF, up to 5 MB. It is cropped to a square."),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
    )
    remove_avatar = forms.BooleanField(label=_("Remove my picture"), required=False)
    other_nicks = _TextareaField(
        _("Your nicks on other sites"),
        _(
            "One on each line. Only you see them. Games that you import under these nicks count"
            " in your private statistics, and never in ratings."
        ),
        rows=3,
    )

    def clean_other_nicks(self) -> list[str]:
        typed = (printable(line).strip() for line in self.cleaned_data["other_nicks"].splitlines())
        names = list({name.casefold(): name for name in typed if name}.values())
        if len(names) > other_nicks.MAX_NICKS or any(len(each) > MAX_NAME_LENGTH for each in names):
            limits = {"count": other_nicks.MAX_NICKS, "characters": MAX_NAME_LENGTH}
            text = _("Enter at most %(count)d nicks, of up to %(characters)d characters each.")
            raise forms.ValidationError(text % limits)
        return names

    def clean_avatar(self) -> bytes | None:
        upload = self.cleaned_data["avatar"]
        return avatars.reencode(upload, picture_pool.run) if upload else None


class PrivacyForm(forms.Form):
    hides_presence = forms.BooleanField(
        label=_("Hide that I am online"),
        help_text=_(
            "Nobody sees that you are online, when you last were, or the game that you are playing."
            " What you write in a chat, your invitations and your tournament games stay public."
        ),
        required=False,
    )
    who_may_write = forms.ChoiceField(
        label=_("Who may write to me"),
        help_text=_("Anyone you write to can reply, unless you block them."),
        choices=[each for each in Privacy.Who.choices if each[0] != Privacy.Who.EVERYONE],
        widget=forms.RadioSelect,
    )
    who_may_invite = forms.ChoiceField(
        label=_("Who may invite me"), choices=Privacy.Who, widget=forms.RadioSelect
    )


def _hour_field(label: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=[(hour, f"{hour}:00") for hour in range(24)], coerce=int
    )


class AlertsForm(forms.Form):
    of_arrivals = forms.BooleanField(
        label=_("Notify me when a player I follow comes online"),
        help_text=lazy(
            lambda: (
                gettext("At most once a day for each, and %d times a day in all.")
                % alerts.MAX_ARRIVALS_A_DAY
            ),
            str,
        )(),
        required=False,
    )
    of_seeks = forms.BooleanField(
        label=_("Notify me when someone is looking for a game"),
        help_text=_("At most once an hour, and only between these hours of your time zone."),
        required=False,
    )
    from_hour = _hour_field(pgettext_lazy("hour", "From"))
    until_hour = _hour_field(pgettext_lazy("hour", "Until"))


class ReportForm(forms.Form):
    reason = forms.ChoiceField(label=_("Reason"), choices=Report.Reason, widget=forms.RadioSelect)
    note = _TextareaField(_("What happened"))
