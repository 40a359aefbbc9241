from django.apps.registry import Apps
from django.db import migrations
from django.db.models import BigIntegerField, Case, F, When
from django.db.models.functions import Greatest, Least
from django.utils import timezone

DAY_MS = 24 * 60 * 60 * 1000


def warn_again(apps: Apps, schema_editor: object) -> None:
    """A player who went on vacation after a warning was to get none for their new deadline."""
    now = int(timezone.now().timestamp() * 1000)
    paused_until = Case(When(to_move="blue", then="blue_paused_until"), default="red_paused_until")
    notice_ms = Least(F("days"), 4) * (DAY_MS // 4)
    warn_at = Greatest(paused_until, F("deadline") - notice_ms, output_field=BigIntegerField())
    games = apps.get_model("games", "Game").objects
    unwarned = games.filter(days__gt=0, deadline__isnull=False, warn_at=None)
    unwarned.alias(due=warn_at).filter(due__gt=now).update(warn_at=warn_at)


class Migration(migrations.Migration):
    dependencies = [("games", "0017_original_records")]

    operations = [migrations.RunPython(warn_again, migrations.RunPython.noop)]
