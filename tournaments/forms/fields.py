from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField
from runtime import ids

MAX_AHEAD = timedelta(days=366)


class TimeField(forms.DateTimeField):
    """A moment in the coming year, typed in the reader's time zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not timezone.now() < value < timezone.now() + MAX_AHEAD:
            raise forms.ValidationError(_("Choose a time within the coming year."))


def number_field(label: Any, initial: int | None, least: int, most: int) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=least, max_value=most, required=initial is not None
    )


class OptionalNameField(NameField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> str:
        return super().clean(value) if value and value.strip() else ""


def club_field(**options: Any) -> forms.RegexField:
    """For a club's id."""
    return forms.RegexField(r"\A[0-9A-Za-z]+\Z", max_length=ids.LENGTH, required=False, **options)
