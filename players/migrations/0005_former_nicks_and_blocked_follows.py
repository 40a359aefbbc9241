"""Lets renamed members log in with their old nicks, and ends follows of players who block."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef

_LOOK_ALIKES = str.maketrans("ıİĸðÐ", "iikđđ")


def fill_former_nicks(apps: Apps, schema_editor: object) -> None:
    log = apps.get_model("players", "Sanction").objects
    renames = log.filter(kind="rename", target__is_guest=False).exclude(details__startswith="*")
    for user_id, details in renames.values_list("target", "details").iterator():
        key = details.partition(" → ")[0].translate(_LOOK_ALIKES).casefold()
        apps.get_model("accounts", "FormerNick").objects.get_or_create(
            user_id=user_id, nick_key=key
        )


def delete_blocked_follows(apps: Apps, schema_editor: object) -> None:
    ties = apps.get_model("accounts", "Relationship").objects
    blocks = ties.filter(owner=OuterRef("other"), other=OuterRef("owner"), kind="blocks")
    ties.filter(Exists(blocks), kind="follows").delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0010_former_nicks"), ("players", "0004_annulment")]

    operations = [
        migrations.RunPython(fill_former_nicks, migrations.RunPython.noop),
        migrations.RunPython(delete_blocked_follows, migrations.RunPython.noop),
    ]
