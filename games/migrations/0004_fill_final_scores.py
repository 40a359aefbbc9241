"""Gives each played game the score that decided it, and closes the news of old invitations."""

from typing import Any

from django.db import migrations
from django.db.models import F

_BY_CAPTURES = ("full-board", "instant-win", "agreed-end", "both-stopped", "stop-expired")


def fill_final_scores(apps: Any, schema_editor: object) -> None:
    played = apps.get_model("games", "Game").objects.filter(is_imported=False)
    played.filter(ending__in=_BY_CAPTURES).update(
        blue_final_score=F("blue_score"), red_final_score=F("red_score")
    )
    # From the count that both players agreed to, and not by today's rules.
    ends = apps.get_model("games", "Event").objects.filter(game__ending="count", seq=F("game__seq"))
    for game_id, event in ends.values_list("game", "data").iterator():
        count, lead = event["count"], event["count"]["lead"]
        blue, red = (
            count["score"][side] + count["pool_points"][side] // 2 for side in ("blue", "red")
        )
        played.filter(pk=game_id).update(
            blue_final_score=max(blue, red + lead), red_final_score=max(red, blue - lead)
        )


def dismiss_closed_invitations(apps: Any, schema_editor: object) -> None:
    apps.get_model("games", "Invitation").objects.exclude(status="open").update(is_dismissed=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0003_departures_and_closed_invitations")]

    operations = [
        migrations.RunPython(fill_final_scores, migrations.RunPython.noop),
        migrations.RunPython(dismiss_closed_invitations, migrations.RunPython.noop),
    ]
