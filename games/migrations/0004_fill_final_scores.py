"""Gives each played game the score that decided it, and closes the news of old invitations."""

from typing import Any

from django.db import migrations
from django.db.models import F

from games.migrations.frozen.counts import totals_sql
from runtime import backfill

_BY_CAPTURES = ("full-board", "instant-win", "agreed-end", "both-stopped", "stop-expired")


@backfill.rewriting("games_game")
def fill_final_scores(apps: Any, schema_editor: Any) -> None:
    played = apps.get_model("games", "Game").objects.filter(is_imported=False)
    played.filter(ending__in=_BY_CAPTURES).update(
        blue_final_score=F("blue_score"), red_final_score=F("red_score")
    )
    # From the count that both players agreed to, and not by today's rules.
    blue, red = totals_sql(schema_editor.connection.vendor)
    schema_editor.execute(f"""
        UPDATE games_game SET (blue_final_score, red_final_score) = (
            SELECT {blue}, {red} FROM games_event
            WHERE game_id = games_game.id AND seq = games_game.seq
        )
        WHERE ending = 'count' AND NOT is_imported
    """)


@backfill.rewriting("games_invitation")
def dismiss_closed_invitations(apps: Any, schema_editor: object) -> None:
    apps.get_model("games", "Invitation").objects.exclude(status="open").update(is_dismissed=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0003_departures_and_closed_invitations")]

    operations = [
        migrations.RunPython(fill_final_scores, migrations.RunPython.noop),
        migrations.RunPython(dismiss_closed_invitations, migrations.RunPython.noop),
    ]
