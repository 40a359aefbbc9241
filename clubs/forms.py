from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField, PlayerField, row_field
from accounts.models import Club
from accounts.models.club import MAX_NAME_LENGTH
from accounts.text import is_blank
from clubs.limits import MAX_TEXT_LENGTH
from games import labels
from games.fields import SizeField
from games.forms import TermsForm, radio_field
from kropki import Start


class _TextsForm(forms.Form):
    name = NameField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    description = forms.CharField(
        label=_("Description"),
        max_length=MAX_TEXT_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )


class ClubForm(_TextsForm):
    admission = radio_field(_("Who may join"), dict(Club.Admission.choices), Club.Admission.OPEN)
    admission.required = False
    entry_code = forms.CharField(label=_("Entry code"), max_length=30, required=False)

    def clean(self) -> None:
        cleaned = self.cleaned_data
        has_code = bool(cleaned.get("entry_code"))
        by_default = Club.Admission.CODE if has_code else Club.Admission.OPEN
        cleaned["admission"] = cleaned.get("admission") or by_default
        if cleaned.get("kind") == Club.Kind.CLASS:
            cleaned["admission"] = Club.Admission.APPROVAL
        if cleaned["admission"] != Club.Admission.CODE:
            cleaned["entry_code"] = ""
        elif not has_code and "entry_code" not in self.errors:
            self.add_error("entry_code", _("Choose the code that members are to give."))


class NewClubForm(ClubForm):
    kind = radio_field(_("Kind"), dict(Club.Kind.choices), Club.Kind.CLUB)
    kind.required = False

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or Club.Kind.CLUB


class ClassForm(_TextsForm):
    pupils_may_talk = forms.BooleanField(
        label=_("Pupils may write to each other"),
        help_text=_(
            "In the class's chats and in private messages. They can always write to a teacher,"
            " and never to anyone outside the class."
        ),
        required=False,
    )


class AnnouncementForm(forms.Form):
    text = forms.CharField(
        label=_("New announcement"), max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 2})
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if is_blank(text):
            raise forms.ValidationError(_("Write something first."))
        return text


class AnnouncementIdForm(forms.Form):
    announcement = row_field()


class MemberForm(forms.Form):
    member = row_field()


class LineForm(forms.Form):
    line = row_field()


class TeacherForm(forms.Form):
    nick = PlayerField(label=_("Their nick"), widget=forms.TextInput)


class PairingForm(TermsForm):
    """The terms of a class's games. `pupils` replaces the default, which is all who are online."""

    name = "class"

    size = SizeField(label=_("Board"), initial="15x15")
    start = radio_field(_("Start"), labels.STARTS, Start.CROSS.value)
    minutes = forms.DecimalField(
        label=_("Minutes per player"), initial=10, min_value=1, max_value=180, decimal_places=2
    )
    stakes = radio_field(_("Ratings"), {"casual": _("Casual"), "rated": _("Rated")}, "casual")
    pupils = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(
        self, club: Club, terms: Mapping[str, str], posted: QueryDict | None = None
    ) -> None:
        """`terms` fill the page in, and stand for a post that has none."""
        data: Any = None
        if posted is not None:
            # The whole form leaves out a box that is not ticked.
            last = {} if "variant" in posted else terms
            data = {**last, **posted.dict(), "pupils": posted.getlist("pupils")}
        super().__init__(data, initial=terms)
        ids = club.pupils.values_list("pk", flat=True)
        self.fields["pupils"].choices = [(pk, pk) for pk in ids]  # type: ignore[attr-defined]

    def worth_remembering(self) -> dict[str, str]:
        return {
            name: text for name, text in super().worth_remembering().items() if name != "pupils"
        }

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.cleaned_data["stakes"] == "rated" and self.options().handicap:
            self.add_error("stakes", _("A game with a guest or a handicap is always casual."))
