import unicodedata
from datetime import date, timedelta
from functools import cache
from typing import Any

from anyascii import anyascii
from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]
from django.db import migrations, models
from django.db.models.functions import RowNumber
from django.utils import timezone

from runtime import backfill

# The functions down to `skeleton_of` are frozen copies of those in `accounts.nicks`.
APOSTROPHES = str.maketrans(dict.fromkeys("'`\u02bc\u2018", "\u2019"))
LOOK_ALIKES = str.maketrans("ıİĸðÐ", "iikđđ")


def normalised(nick: str) -> str:
    return unicodedata.normalize("NFKC", nick).translate(APOSTROPHES).strip()


def look_alikes_of(text: str) -> list[str]:
    return [entry["c"] for entry in confusables_data.get(text, ())]


@cache
def prototype_of(character: str) -> str:
    candidates = [character, *look_alikes_of(character)]
    return min(candidates, key=lambda each: (-len(look_alikes_of(each)), -len(each), each))


def skeleton(text: str) -> str:
    prototypes = map(prototype_of, unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFD", "".join(prototypes))


def skeleton_of(nick: str) -> str:
    return skeleton(normalised(skeleton(normalised(nick))).translate(LOOK_ALIKES).casefold())


@backfill.rewriting("accounts_user")
def fill_nick_columns(apps: Any, schema_editor: Any) -> None:
    """Of nicks that look alike, all but the oldest are marked, and so all of them stay."""
    model = apps.get_model("accounts", "User")
    for users in backfill.batches(model.objects.only("nick"), 1000):
        for user in users:
            user.nick_skeleton = skeleton_of(user.nick)
            user.search_key = " ".join(anyascii(user.nick).lower().lstrip("*").split())
        backfill.save(model, users, ["nick_skeleton", "search_key"])
    rank = models.Window(RowNumber(), partition_by="nick_skeleton", order_by="pk")
    younger = model.objects.annotate(rank=rank).filter(rank__gt=1)
    model.objects.filter(pk__in=younger.values("pk")).update(has_twin_nick=True)


def revoke_doubtful_links(apps: Any, schema_editor: Any) -> None:
    """Ends a confirmation link that may be older than its member's password.

    A new password left no trace but `sockets_closed_at`, and a link lasts three days.
    """
    users = apps.get_model("accounts", "User").objects
    recently = timezone.now() - timedelta(days=3)
    doubtful = users.exclude(unconfirmed_email="").filter(sockets_closed_at__gte=recently)
    doubtful.update(link_generation=1)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_form_answers")]

    operations = [
        migrations.CreateModel(
            name="DeletedAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deleted_at", models.DateTimeField(default=timezone.now)),
                ("key_digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("skeleton_digest", models.CharField(blank=True, db_index=True, max_length=64)),
            ],
        ),
        migrations.AddField(
            model_name="user",
            name="nick_skeleton",
            field=models.TextField(db_index=True, default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="search_key",
            field=models.TextField(default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="has_twin_nick",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="link_generation",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="user",
            name="seen_on",
            field=models.DateField(default=date.today, verbose_name="Last visit"),
        ),
        migrations.RunPython(fill_nick_columns, migrations.RunPython.noop),
        migrations.RunPython(revoke_doubtful_links, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(
                condition=models.Q(has_twin_nick=False),
                fields=("nick_skeleton",),
                name="no_look_alike_nicks",
            ),
        ),
    ]
