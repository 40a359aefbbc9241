from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0008_drop_outdated_reviews"),
    ]

    operations = [
        migrations.RemoveField(model_name="review", name="is_outdated"),
    ]
