"""The form field for a board's size."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from kropki.options import SIDES

PRESET_SIZES = {
    size: size.replace("x", "×") for size in ("15x15", "20x20", "25x25", "30x30", "39x32")
}
_SIZE = re.compile(
    r"([0-9]{1,3})(?:\s*[x\N{CYRILLIC SMALL LETTER HA}×:*]\s*([0-9]{1,3}))?", re.IGNORECASE
)


class SizeField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=20, **options)

    def clean(self, value: Any) -> tuple[int, int] | None:
        text = super().clean(value)
        if not text:
            return None
        if size := _SIZE.fullmatch(text):
            width, height = int(size[1]), int(size[2] or size[1])
            if width in SIDES and height in SIDES:
                return width, height
        raise forms.ValidationError(
            _("Enter a board size like 39x32, with %(least)d to %(most)d points a side."),
            params={"least": SIDES[0], "most": SIDES[-1]},
        )
