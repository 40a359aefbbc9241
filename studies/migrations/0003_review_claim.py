from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0002_tree_version_2"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="claimed_at",
            field=models.BigIntegerField(default=0),
        ),
    ]
