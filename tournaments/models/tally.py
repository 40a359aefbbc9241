from __future__ import annotations

from collections.abc import Collection

from django.db import models
from django.db.models import Q

from tournaments.formats.colours import ColourHistory
from tournaments.formats.results import Meeting
from tournaments.formats.tallies import Tally, tallies_of
from tournaments.models.entry import Entry
from tournaments.models.pairing import Pairing


class StoredTallyQuerySet(models.QuerySet["StoredTally"]):
    def of(self, entry_ids: Collection[int]) -> dict[int, StoredTally]:
        """Each entry's, counted from its pairings if none is stored."""
        stored = {each.pk: each for each in self.filter(pk__in=entry_ids)}
        return stored | self.counted(set(entry_ids) - stored.keys())

    def counted(self, entry_ids: Collection[int]) -> dict[int, StoredTally]:
        """New ones, unsaved, from all the results of these entries."""
        own = Pairing.objects.filter(Q(blue__in=entry_ids) | Q(red__in=entry_ids))
        rows = list(own.order_by("round").values_list("decided_at", *Meeting._fields))
        ends = {pk: at for at, _, blue, red, *_ in rows if at for pk in (blue, red)}
        tallies = tallies_of(Meeting.from_row(*row[1:]) for row in rows)
        return {
            pk: StoredTally(pk=pk, totals=vars(tallies[pk]), free_since=ends.get(pk))
            for pk in entry_ids
        }


class StoredTally(models.Model):
    """An arena player's `Tally`. It is stored with their first result, and kept with each one."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="+")
    totals = models.JSONField(default=dict)
    # When their last game ended.
    free_since = models.DateTimeField(null=True, db_index=True)

    objects = StoredTallyQuerySet.as_manager()

    @property
    def tally(self) -> Tally:
        scores = {int(opponent): won for opponent, won in self.totals["scores"].items()}
        colours = ColourHistory(*self.totals["colours"])
        return Tally(**self.totals | {"scores": scores, "colours": colours})
