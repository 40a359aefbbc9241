"""The site's words for tournaments."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from tournaments.formats.results import Format, Result
from tournaments.models import LogEntry

FORMATS = {
    Format.ROUND_ROBIN: _("Round robin"),
    Format.SWISS: _("Swiss"),
    Format.KNOCKOUT: _("Knockout"),
    Format.GROUPS: _("Groups, then a knockout"),
    Format.ARENA: _("Arena"),
    Format.LEAGUE: _("League"),
    Format.TEAM_MATCH: _("Team match"),
}
FORMAT_SUMMARIES = {
    Format.ROUND_ROBIN: _("For a few players. Everyone plays everyone."),
    Format.SWISS: _("For many players in few rounds. Nobody drops out."),
    Format.KNOCKOUT: _("For a quick cup. Whoever loses a match is out."),
    Format.GROUPS: _("For a championship. The best of each group go on."),
    Format.ARENA: _("For an evening. Players come and go, and play all they can."),
    Format.LEAGUE: _("For regulars. Seasons in divisions, with promotion."),
    Format.TEAM_MATCH: _("For two clubs. Their players meet board by board."),
}
SCORES = {
    Result.BLUE: "1–0",
    Result.RED: "0–1",
    Result.DRAW: "½–½",
    Result.BLUE_BY_FORFEIT: "+ −",
    Result.RED_BY_FORFEIT: "− +",
    Result.BOTH_FORFEIT: "− −",
    Result.BYE: _("bye"),
}
CORRECTIONS = {
    Result.BLUE: _("The first player wins"),
    Result.RED: _("The second player wins"),
    Result.DRAW: _("Draw"),
    Result.BLUE_BY_FORFEIT: _("The second player forfeits"),
    Result.RED_BY_FORFEIT: _("The first player forfeits"),
    Result.BOTH_FORFEIT: _("Both forfeit"),
}
# Impersonal, since the languages would need the actor's gender.
_LOG_LINES = {
    "created": _("Tournament created."),
    "started": _("The tournament began."),
    "unstarted": _("The start was undone."),
    "finished": _("The tournament has finished."),
    "restored": _("The cancellation was undone."),
    "undrawn": _("The draw of round %(round)s was undone."),
    "downtime": _("The site was down, so the time was moved to %(moment)s."),
    "interrupted": _("The site was down for a long time, so the games in progress were aborted."),
    "declined": _("Entries closed, and the open requests were declined."),
    "outside": _("Outside the limits on rating at the start: %(subject)s."),
    "left": _("Left the tournament: %(subject)s."),
    "reinstated": _("Reinstated: %(subject)s."),
    "not-organiser": _("No longer an organiser: %(subject)s."),
    "replayed": _(
        "The result %(before)s of %(pairing)s was cleared, and the game will be played again."
    ),
    "restarted": _("The game %(pairing)s was aborted, and will be played again."),
    "decided": _("The result of %(pairing)s was set to %(after)s."),
    "hurried": _("The break was cut short."),
    "shortened": _(
        "The rounds were cut to %(rounds)s, since there are no more opponents than that."
    ),
    "too-few": _("The tournament was cancelled, since too few players came."),
    "abandoned": _("The tournament was cancelled, since it has no organiser left."),
    "cancelled": _("The tournament was cancelled."),
    "approved": _("Approved: %(subject)s."),
    "removed": _("Removed: %(subject)s."),
    "no-shows": _("Withdrawn for missing two games in a row: %(subject)s."),
    "organiser": _("Made an organiser: %(subject)s."),
    "limits": _("The limits on entry were changed."),
    "moved": _("The time was moved to %(moment)s."),
    "corrected": _("The result of %(pairing)s was changed from %(before)s to %(after)s."),
    "division": _("Moved to division %(division)s: %(subject)s."),
    "division-undone": _("Back in their division by results and rating: %(subject)s."),
    "annulled": _("Games annulled by staff: %(subject)s."),
    "not-annulled": _("Games restored by staff: %(subject)s."),
    "weekly": _("The tournament now repeats each week."),
    "not-weekly": _("The tournament no longer repeats."),
    "options": _("The tournament's options were changed."),
    "released": _("The round's games were started."),
    "paired": _("Paired by hand: %(pairing)s."),
    "bye": _("Given the bye by hand: %(pairing)s."),
    "cleared": _("The result %(before)s of %(pairing)s was cleared."),
    "renamed": _("A name was corrected: %(subject)s."),
    "accepted": _("The challenge was accepted."),
    "challenge-declined": _("The challenge was declined."),
    "club-deleted": _("The tournament was cancelled, since its club was deleted."),
    "taken-down": _("The tournament was taken down."),
}


def points(value: float) -> str:
    """Writes 2.5 as 2½."""
    whole, fraction = int(value), {0: "", 0.25: "¼", 0.5: "½", 0.75: "¾"}[value % 1]
    return f"{whole or '' if fraction else whole}{fraction}"


def moment(value: datetime) -> str:
    return date_format(timezone.localtime(value), "j E, H:i")


def log_line(entry: LogEntry) -> str:
    values = {
        "subject": entry.entry or entry.subject or _("(deleted account)"),
        "pairing": entry.pairing or "…",
        **entry.data,
    }
    if "moment" in entry.data:
        values["moment"] = moment(datetime.fromisoformat(entry.data["moment"]))
    if "before" in entry.data:
        values |= {name: SCORES.get(entry.data.get(name), "…") for name in ("before", "after")}
    is_first_result = entry.kind == "corrected" and not entry.data["before"]
    return _LOG_LINES["decided" if is_first_result else entry.kind] % values
