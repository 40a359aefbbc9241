from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0009_tallies"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="has_live_count",
            field=models.BooleanField(null=True),
        ),
    ]
