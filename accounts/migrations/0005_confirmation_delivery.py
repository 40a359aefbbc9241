from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_plain_model_names")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="confirmation_task_id",
            field=models.UUIDField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="confirmation_sent_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
