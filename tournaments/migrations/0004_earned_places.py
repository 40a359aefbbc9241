"""Takes away the places of players who were removed or played no game, and closes the gaps.

Everybody else keeps their order, so no tie is broken anew.
"""

from itertools import islice

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, When, Window
from django.db.models.functions import Rank

from runtime import backfill

PLAYED = ("1-0", "0-1", "1/2-1/2")


def put_right(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    Entry = apps.get_model("tournaments", "Entry")
    LogEntry = apps.get_model("tournaments", "LogEntry")
    Pairing = apps.get_model("tournaments", "Pairing")
    # A win before both had moved is a forfeit, unless an organiser has ruled on it.
    corrections = LogEntry.objects.filter(pairing=OuterRef("pk"), kind="corrected")
    unplayed = Pairing.objects.filter(~Exists(corrections), game__is_unplayed=True)
    unplayed.filter(result="1-0").update(result="+/-")
    unplayed.filter(result="0-1").update(result="-/+")

    bans = apps.get_model("players", "Sanction").objects.filter(target=OuterRef("user"), kind="ban")
    before_the_end = bans.filter(made_at__lte=OuterRef("tournament__ended_at"))
    Entry.objects.filter(
        Q(tournament__state="running") | Q(Exists(before_the_end)),
        status="withdrawn",
        user__is_banned=True,
    ).update(status="removed")

    own = Q(blue=OuterRef("pk")) | Q(red=OuterRef("pk"))
    games = Pairing.objects.filter(own, tournament=OuterRef("tournament"), result__in=PLAYED)
    Entry.objects.filter(Q(status="removed") | ~Exists(games)).update(place=None)

    table = Case(
        When(tournament__format="league", then="group"), default=0, output_field=IntegerField()
    )
    placed = Entry.objects.filter(place__isnull=False).annotate(
        closed_up=Window(Rank(), partition_by=["tournament", table], order_by="place")
    )
    moved = placed.exclude(closed_up=F("place")).values_list("pk", "closed_up").iterator()
    while batch := [Entry(pk=pk, place=place) for pk, place in islice(moved, 1000)]:
        backfill.save(Entry, batch, ["place"])


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0012_mark_unplayed_games"),
        ("players", "0002_records_outlive_accounts"),
        ("tournaments", "0003_holds_claims_and_reinstatements"),
    ]

    # The column goes first: PostgreSQL alters no table whose rows have changed in the transaction.
    operations = [
        migrations.RemoveField(model_name="entry", name="carried_rank"),
        migrations.RunPython(put_right, migrations.RunPython.noop),
    ]
