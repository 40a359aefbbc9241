"""A tournament's preview card, which repeats the top of its page."""

from django.utils import timezone
from django.utils.translation import gettext as _

from games.labels import summary
from games.models import Game
from games.play import state_cache
from games.sharing.card_picture import MAX_ROWS, Card, Row
from games.sharing.cards import opening_of
from kropki.diagram import Diagram
from tournaments import labels
from tournaments.drawing import Drawing
from tournaments.formats.results import Format
from tournaments.models import State, Tournament


def card_of(tournament: Tournament) -> Card:
    drawing = Drawing.of(tournament.pk, may_lag=True)
    rows = tuple(
        Row(str(entry), "" if points is None else labels.points(points), str(place or ""))
        for entry, place, points in drawing.leaders()[:MAX_ROWS]
    )
    if tournament.is_team_match:
        rows = tuple(Row(team.name, labels.points(team.points), "") for team in drawing.sides())
    details = f"{labels.FORMATS[Format(tournament.format)]} · {summary(tournament)}"
    return Card(
        _board(tournament, drawing), str(tournament), details, rows, _state(tournament, drawing)
    )


def _board(tournament: Tournament, drawing: Drawing) -> Diagram:
    if game := Game.objects.filter(pk__in=drawing.board_ids()[:1]).first():
        return Diagram.of(state_cache.state_of(game).position)
    return opening_of(tournament)


def _state(tournament: Tournament, drawing: Drawing) -> str:
    parts = [
        tournament.get_state_display(),
        _("Players: %(players)s") % {"players": drawing.players},
    ]
    if tournament.state == State.OPEN and tournament.starts_at:
        # Whoever sees the card may be in any time zone.
        zone = timezone.get_current_timezone_name()
        parts.append(f"{_('Begins:')} {labels.moment(tournament.starts_at)} {zone}")
    return " · ".join(parts)
