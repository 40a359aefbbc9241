import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_indexes_for_a_large_site"),
    ]

    operations = [
        migrations.CreateModel(
            name="Privacy",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("hides_presence", models.BooleanField(default=False)),
                (
                    "who_may_write",
                    models.CharField(
                        choices=[
                            ("everyone", "Everyone"),
                            ("members", "Members"),
                            ("followed", "Players I follow"),
                            ("nobody", "Nobody"),
                        ],
                        default="members",
                        max_length=8,
                    ),
                ),
                (
                    "who_may_invite",
                    models.CharField(
                        choices=[
                            ("everyone", "Everyone"),
                            ("members", "Members"),
                            ("followed", "Players I follow"),
                            ("nobody", "Nobody"),
                        ],
                        default="everyone",
                        max_length=8,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="relationship",
            index=models.Index(
                condition=models.Q(("kind", "blocks")), fields=["owner", "kind"], name="blocks_of"
            ),
        ),
    ]
