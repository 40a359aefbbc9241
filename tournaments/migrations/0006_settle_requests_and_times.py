"""Answers the requests, and calls off the times, that can no longer come to anything."""

from typing import Any

from django.db import migrations
from django.db.models import F, Max, Q


def put_right(apps: Any, schema_editor: Any) -> None:
    Notification = apps.get_model("notifications", "Notification")

    def tell(
        user_id: int | None,
        kind: str,
        url: str,
        event: Any,
        text: str,
        moment: str | None = None,
        actor_id: int | None = None,
    ) -> None:
        name = f"{event.name} #{event.season}" if event.format == "league" else event.name
        data = {"id": event.pk, "event": name, "text": text, "moment": moment}
        news = {"key": text, "actor_id": actor_id, "data": data, "is_read": False}
        if user_id:
            Notification.objects.update_or_create(news, user_id=user_id, kind=kind, url=url)

    # Earlier outages are long past, and must not move anything now.
    latest = apps.get_model("games", "Outage").objects.aggregate(id=Max("pk"))["id"] or 0
    apps.get_model("tournaments", "Tournament").objects.update(last_outage_id=latest)

    is_open = Q(tournament__format="arena") | Q(
        tournament__format="swiss", tournament__swiss_rounds__gte=2 * F("tournament__round")
    )
    is_closed = Q(tournament__state="finished") | Q(~is_open, tournament__state="running")
    requests = apps.get_model("tournaments", "Entry").objects.filter(is_closed, status="requested")
    for entry in requests.select_related("tournament").iterator():
        event = entry.tournament
        tell(entry.user_id, "event", f"/tournaments/{event.pk}/", event, "declined")
    requests.delete()

    too_late = apps.get_model("tournaments", "Pairing").objects.filter(
        tournament__state="running",
        result="",
        game=None,
        proposed_time__gt=F("tournament__deadline"),
    )
    for pairing in too_late.select_related("tournament", "blue", "red").iterator():
        event, users = pairing.tournament, (pairing.blue.user_id, pairing.red.user_id)
        url, deadline = (
            f"/tournaments/{event.pk}/pairings/{pairing.pk}/",
            event.deadline.isoformat(),
        )
        for user_id, opponent_id in (users, users[::-1]):
            tell(user_id, "appointment", url, event, "unagreed", deadline, opponent_id)
    too_late.update(proposed_time=None, proposed_at=None, proposer=None, is_agreed=False)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_outages"),
        ("notifications", "0001_initial"),
        ("tournaments", "0005_creation_key"),
    ]

    operations = [migrations.RunPython(put_right, migrations.RunPython.noop)]
