from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.text import is_blank
from games.history import picture_pool
from players import avatars
from players.models import MAX_TEXT_LENGTH, Report


class _TextareaField(forms.CharField):
    def __init__(self, label: Any) -> None:
        widget = forms.Textarea({"rows": 5})
        super().__init__(label=label, required=False, max_length=MAX_TEXT_LENGTH, widget=widget)

    def to_python(self, value: Any) -> str:
        """Drops invisible text, and makes a line break one character, as browsers count it."""
        text = super().to_python(value) or ""
        return "" if is_blank(text) else text.replace("\r\n", "\n")


class ProfileForm(forms.Form):
    words = _TextareaField(_("A few words about you"))
    avatar = forms.FileField(
        label=_("A new picture"),
        help_text=_("JPEG, PNG, WebP or GIF, up to 5 MB. It is cut to a square."),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
    )
    remove_avatar = forms.BooleanField(label=_("Remove my picture"), required=False)

    def clean_avatar(self) -> bytes | None:
        upload = self.cleaned_data["avatar"]
        return avatars.reencode(upload, picture_pool.run) if upload else None


class ReportForm(forms.Form):
    reason = forms.ChoiceField(label=_("Reason"), choices=Report.Reason, widget=forms.RadioSelect)
    note = _TextareaField(_("What happened"))
