from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Roll",
            fields=[
                ("pk", models.CompositePrimaryKey("table", "seq", primary_key=True)),
                ("table", models.TextField()),
                ("seq", models.IntegerField()),
                ("request_id", models.TextField()),
                ("pips", models.IntegerField()),
            ],
        )
    ]
