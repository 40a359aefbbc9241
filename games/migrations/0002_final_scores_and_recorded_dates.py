from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="blue_final_score",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="recorded_date",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="game",
            name="red_final_score",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="name_key",
            field=models.TextField(blank=True),
        ),
    ]
