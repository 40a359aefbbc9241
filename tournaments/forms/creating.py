"""The form that makes a tournament. Only its name is needed."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField
from accounts.models import Club
from accounts.nicks import search_key
from games.forms import PeoplesTermsForm, radio_field
from games.models import StartingPosition, Terms
from games.models.game import MAX_TOURNAMENT_NAME_LENGTH
from tournaments import labels
from tournaments.formats.results import Format
from tournaments.forms.fields import OptionalNameField, TimeField, club_field, number_field
from tournaments.forms.managing import LimitsForm, OptionsForm
from tournaments.models import MAX_PLAYERS, Pace, Tournament
from tournaments.refusals import TournamentRefusal

# The page hides the others, so an error in one could not be seen.
FIELDS_OF_FORMAT: dict[str, set[str]] = {
    Format.ROUND_ROBIN: {"is_double", "weekly"},
    Format.SWISS: {"rounds", "weekly"},
    Format.KNOCKOUT: {"games_per_match", "weekly"},
    Format.GROUPS: {"is_double", "group_size", "games_per_match", "weekly"},
    Format.ARENA: {"arena_minutes", "weekly"},
    Format.LEAGUE: {"is_double", "division_size", "promotions"},
    Format.TEAM_MATCH: {"is_double", "rival", "boards"},
}
_CLOCK_FIELDS = {"clock", "minutes", "seconds", "days"}
_AS_NAMED = (
    *("name", "description", "format", "pace", "start", "is_double", "games_per_match", "boards"),
    *("promotions", "arena_minutes", "break_seconds", "round_days", "allows_guests", "allows_bots"),
    *LimitsForm.base_fields,
)
"""The fields that have the names of their columns."""


class TournamentForm(PeoplesTermsForm, LimitsForm, OptionsForm):
    name = NameField(label=_("Name"), max_length=MAX_TOURNAMENT_NAME_LENGTH)
    description = forms.CharField(
        label=_("Description"), max_length=2000, required=False, widget=forms.Textarea({"rows": 2})
    )
    format = radio_field(_("Format"), labels.FORMATS, Format.ROUND_ROBIN.value)
    is_double = forms.BooleanField(label=_("Everyone meets twice"), required=False)
    rounds = number_field(_("Rounds"), 5, 1, 30)
    games_per_match = number_field(_("Games in a match"), 1, 1, 8)
    group_size = number_field(_("Players in a group"), 4, 3, 8)
    division_size = number_field(_("Players in a division"), 8, 2, MAX_PLAYERS[Format.ROUND_ROBIN])
    promotions = number_field(_("How many go up and down"), 1, 1, 5)
    arena_minutes = number_field(_("Length in minutes"), 60, 1, 720)
    pace = radio_field(
        _("Games are played"),
        {
            Pace.LIVE: _("All at once"),
            Pace.APPOINTMENT: Pace.APPOINTMENT.label,
            Pace.PAPER: Pace.PAPER.label,
        },
        Pace.LIVE.value,
    )
    break_seconds = number_field(_("Break in seconds"), 30, 0, 3600)
    round_days = number_field(_("Days per round"), 7, 1, 60)
    forbids_vacations = forms.BooleanField(
        label=_("No vacations"),
        help_text=_("A player's vacation does not stop their clock in these games."),
        required=False,
    )
    starts_at = TimeField(
        label=_("Start time"),
        help_text=_("Leave it empty to start the tournament yourself."),
        required=False,
    )
    allows_guests = forms.BooleanField(
        label=_("Guests may join"), help_text=_("Only in a casual tournament."), required=False
    )
    allows_bots = forms.BooleanField(label=_("Bots may join"), required=False)
    private = forms.BooleanField(
        label=_("Private"),
        help_text=_("Neither the tournament nor its games are listed. Only its link opens it."),
        required=False,
    )

    club = club_field()
    club_only = forms.BooleanField(label=_("Only the club's members may join"), required=False)
    weekly = forms.BooleanField(label=_("Repeat it each week"), required=False)
    rival = OptionalNameField(
        label=_("The other club"),
        help_text=_(
            "Its name or address. Leave it empty to get a link, which a class can accept too."
        ),
        max_length=200,
    )
    boards = number_field(_("Most boards"), None, 1, MAX_PLAYERS[Format.TEAM_MATCH] // 2)

    def __init__(
        self,
        data: Mapping[str, str] | None = None,
        starting_position: StartingPosition | None = None,
        **options: Any,
    ) -> None:
        if data is not None:
            used = FIELDS_OF_FORMAT.get(data.get("format") or Format.ROUND_ROBIN, set())
            unused = set().union(*FIELDS_OF_FORMAT.values()) - used
            data = {name: value for name, value in data.items() if name not in unused}
            if data.get("pace") == Pace.PAPER:
                data |= dict.fromkeys(_CLOCK_FIELDS, "") | {"clock": "none"}
        super().__init__(data, starting_position, **options)

    def clean_club(self) -> Club | None:
        """Whether its sender leads it is checked as the tournament is stored."""
        club_id = self.cleaned_data["club"]
        club = Club.objects.open().filter(pk=club_id).first() if club_id else None
        if club_id and not club:
            raise TournamentRefusal("not-leader")
        return club

    def clean_rival(self) -> Club | None:
        if not (typed := self.cleaned_data["rival"]):
            return None
        club_id = typed.partition("/clubs/")[2].partition("/")[0] or typed
        is_meant = Q(pk=club_id) | Q(name__iexact=typed) | Q(search_key=search_key(typed) or None)
        found = Club.objects.listed().filter(is_meant).exclude(pk=self.data["club"] or "")[:2]
        if len(found) > 1:
            raise forms.ValidationError(_("Several clubs have that name. Paste the address."))
        if not found:
            raise forms.ValidationError(_("No other club has that name or address."))
        return found[0]

    def clean(self) -> None:
        LimitsForm.clean(self)
        PeoplesTermsForm.clean(self)
        if self.errors:
            return
        cleaned = self.cleaned_data
        if cleaned["clock"] == "days":
            cleaned["pace"] = Pace.CORRESPONDENCE
        if cleaned["format"] == Format.ARENA and cleaned["pace"] != Pace.LIVE:
            self.add_error(
                "format",
                _("An arena pairs those who are present, so its games are live and begin at once."),
            )
        # In other formats these two have their defaults, which pass.
        if 2 * cleaned["promotions"] > cleaned["division_size"]:
            self.add_error("promotions", _("At most half of a division can go up or down."))
        if cleaned["allows_bots"] and cleaned["pace"] == Pace.APPOINTMENT:
            self.add_error("allows_bots", _("Bots cannot agree on the time of a game."))
        if cleaned["stakes"] == "rated" and (cleaned["allows_guests"] or cleaned["handicap"]):
            self.add_error("stakes", _("A game with a guest or a handicap is always casual."))
        if cleaned["pace"] == Pace.PAPER:
            self._check_paper()
        self._check_club()

    def _check_paper(self) -> None:
        if self.cleaned_data.get("stakes") == "rated":
            self.add_error("stakes", _("Games on paper are never rated."))
        if self.cleaned_data["allows_bots"]:
            self.add_error("allows_bots", _("Bots cannot play on paper."))

    def _check_club(self) -> None:
        cleaned = self.cleaned_data
        is_match = cleaned.get("format") == Format.TEAM_MATCH
        if (is_match or cleaned["club_only"] or cleaned["weekly"]) and not cleaned["club"]:
            self.add_error(None, _("That needs a club. Create the tournament from its page."))
        elif cleaned["weekly"] and not cleaned["starts_at"]:
            self.add_error("starts_at", _("A weekly tournament needs a start time."))

    def tournament(self) -> Tournament:
        """Returns the valid form's tournament, unsaved."""
        cleaned = self.cleaned_data
        is_league = cleaned["format"] == Format.LEAGUE
        is_match = cleaned["format"] == Format.TEAM_MATCH
        tournament = Tournament(
            **Terms.columns(self.options(), self.time_control()),
            **{name: cleaned[name] for name in (*_AS_NAMED, "starts_at", "club", "rival")},
            swiss_rounds=cleaned["rounds"],
            group_size=cleaned["division_size" if is_league else "group_size"],
            forbids_vacations=cleaned["forbids_vacations"] and cleaned["clock"] == "days",
            is_private=cleaned["private"],
            has_live_count=self.has_live_count(),
            is_rated=cleaned["stakes"] == "rated",
            starting_position=self.starting_position,
            is_for_club=cleaned["club_only"] or is_match,
            is_challenge=is_match,
            weekly_zone=timezone.get_current_timezone_name() if cleaned["weekly"] else "",
        )
        for name in tournament.options_to_choose:
            setattr(tournament, name, cleaned[name])
        return tournament


def fields_like(tournament: Tournament) -> dict[str, object]:
    """What to fill the form with, to make another such tournament."""
    fields = {name: getattr(tournament, name) for name in (*_AS_NAMED, *OptionsForm.base_fields)}
    is_league = tournament.format == Format.LEAGUE
    fields |= {
        "variant": tournament.variant,
        "size": f"{tournament.width}x{tournament.height}",
        "handicap": tournament.handicap,
        "instant_win": tournament.instant_win,
        "live_count": tournament.has_live_count,
        "stakes": "rated" if tournament.is_rated else "casual",
        "private": tournament.is_private,
        "rounds": tournament.planned_rounds(),
        "division_size" if is_league else "group_size": tournament.group_size,
        "forbids_vacations": tournament.forbids_vacations,
        "club_only": tournament.is_for_club,
    }
    if tournament.is_correspondence:
        return fields | {"pace": Pace.LIVE.value, "clock": "days", "days": tournament.days}
    if tournament.main_ms is None:
        return fields | {"clock": "none"}
    return fields | {
        "clock": "delay" if tournament.delay_ms else "increment",
        "minutes": f"{tournament.main_ms / 60_000:g}",
        "seconds": (tournament.delay_ms or tournament.increment_ms) // 1000,
    }
