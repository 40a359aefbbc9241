"""The forms with which players and leaders say who plays for whom."""

from typing import Any

from django import forms

from accounts.forms import row_field
from tournaments.formats.results import Format
from tournaments.forms.fields import club_field, number_field
from tournaments.models import MAX_PLAYERS


class _RowsField(forms.TypedMultipleChoiceField):
    """Any ids. The service passes over those that are not the sender's to choose."""

    def __init__(self) -> None:
        super().__init__(coerce=row_field().clean, required=False)

    def valid_value(self, value: Any) -> bool:
        return True


class ClubForm(forms.Form):
    club = club_field()


class JoinForm(ClubForm):
    code = forms.CharField(max_length=100, required=False)


class LineupForm(JoinForm):
    action = forms.ChoiceField(
        choices=[(each, each) for each in ("enter", "all", "withdraw", "move", "rating")]
    )
    players = _RowsField()
    entries = _RowsField()
    board = number_field("", None, 1, MAX_PLAYERS[Format.TEAM_MATCH])


class AnswerForm(ClubForm):
    answer = forms.ChoiceField(choices=[(each, each) for each in ("accept", "decline")])
