"""Marks the finished games in which one player or both never moved."""

from typing import Any

from django.db import migrations


def mark_unplayed(apps: Any, schema_editor: object) -> None:
    games = apps.get_model("games", "Game").objects
    events = apps.get_model("games", "Event").objects
    finished = games.filter(is_imported=False, ended_at__isnull=False)
    finished.filter(moves__lt=2).update(is_unplayed=True)
    # Moves alternate until STOP, which cannot be taken back. After it, one side moves alone.
    early_stops = events.filter(
        game__in=finished.filter(variant="no-territory", moves__gte=2),
        data__kind="stop",
        data__moves__lt=2,
    )
    for game_id in early_stops.values_list("game", flat=True).distinct().iterator():
        movers: list[str] = []
        for event in events.filter(game=game_id).order_by("seq").values_list("data", flat=True):
            if event["kind"] == "move":
                movers.append(event["colour"])
            elif event["kind"] == "takeback":
                del movers[-event["undone"] :]
        if len(set(movers)) < 2:
            games.filter(pk=game_id).update(is_unplayed=True)


class Migration(migrations.Migration):
    dependencies = [("games", "0011_unplayed_and_annulled_games")]

    operations = [migrations.RunPython(mark_unplayed, migrations.RunPython.noop)]
