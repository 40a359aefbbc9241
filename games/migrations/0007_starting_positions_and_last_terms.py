import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0006_outages"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StartingPosition",
            fields=[
                ("id", models.CharField(max_length=24, primary_key=True, serialize=False)),
                ("line", models.BinaryField()),
                ("chosen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("variant", models.CharField(max_length=16)),
                ("width", models.PositiveSmallIntegerField()),
                ("height", models.PositiveSmallIntegerField()),
                ("blue_dots", models.TextField(blank=True)),
                ("red_dots", models.TextField(blank=True)),
                ("realms", models.JSONField()),
                ("to_move", models.CharField(max_length=4)),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="set_up_realms",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="position",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="games.startingposition"
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="position",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="games.startingposition"
            ),
        ),
        migrations.CreateModel(
            name="LastTerms",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("form", models.CharField(max_length=16)),
                ("fields", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "form"), name="one_last_terms_a_form")
                ],
            },
        ),
    ]
