import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_starting_positions_and_last_terms"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PrivateBoard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("colour", models.CharField(max_length=4)),
                ("notes", models.TextField(blank=True)),
                ("lines", models.JSONField(default=list)),
                ("position_seq", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Vacation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="seat",
            name="seat_in_use",
        ),
        migrations.AddField(
            model_name="game",
            name="blue_paused_until",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="days",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="red_paused_until",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="game",
            name="warn_at",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="invitation",
            name="days",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="seat",
            name="is_correspondence",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("days", 0), ("deadline__isnull", False)),
                fields=["started_at"],
                name="game_live",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("warn_at__isnull", False)),
                fields=["warn_at"],
                name="game_to_warn",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("ended_at", None), ("is_correspondence", False)),
                fields=["game"],
                name="seat_live",
            ),
        ),
        migrations.AddField(
            model_name="privateboard",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="privateboard",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="private_boards",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="vacation",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="vacations",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="privateboard",
            constraint=models.UniqueConstraint(
                fields=("game", "colour"), name="one_private_board_a_side"
            ),
        ),
    ]
