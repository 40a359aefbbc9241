from collections.abc import Mapping
from datetime import datetime, timedelta

from django import template
from django.db.models import Exists, OuterRef

from accounts.models import User
from runtime import timestamps
from tournaments import labels
from tournaments.display import PODIUM_PLACES
from tournaments.formats.results import Format, Result
from tournaments.models import Entry, State, Tournament

MAX_TROPHIES_SHOWN = 30

register = template.Library()
register.filter(labels.points)
register.filter(labels.log_line)


@register.filter
def kind(tournament: Tournament) -> str:
    return f"{labels.FORMATS[Format(tournament.format)]} · {tournament.get_pace_display()}"


@register.filter
def score(result: str) -> str:
    return str(labels.SCORES[Result(result)]) if result else ""


@register.filter
def named(player: Entry | User, real_names: Mapping[int | None, str] | None) -> str:
    """With a pupil's real name first, on a page that has been given their teacher's names."""
    user_id = player.user_id if isinstance(player, Entry) else player.pk
    real_name = real_names.get(user_id) if real_names else None
    return f"{real_name} ({player})" if real_name else str(player)


@register.filter
def timestamp(moment: datetime) -> str:
    return str(timestamps.from_datetime(moment))


@register.filter
def timer_left_ms(tournament: Tournament) -> str:
    """Of a timer that is not running."""
    whole, left = timedelta(minutes=tournament.timer_minutes), tournament.timer_left
    return str((whole if left is None else left) // timedelta(milliseconds=1))


@register.inclusion_tag("tournaments/trophies.html")
def trophies(player: User) -> dict[str, object]:
    finished = Tournament.objects.listed().filter(pk=OuterRef("tournament"), state=State.FINISHED)
    # A team match is its club's, and a pupil's label is not to be traced to a profile.
    own = player.entries.filter(side=None, pupil_number=None, is_unconfirmed=False)
    won = own.filter(Exists(finished), place__lte=PODIUM_PLACES)
    newest = won.select_related("tournament").order_by("-tournament__ended_at")
    return {"entries": newest[:MAX_TROPHIES_SHOWN]}
