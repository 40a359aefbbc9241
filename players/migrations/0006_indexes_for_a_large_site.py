from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0005_former_nicks_and_blocked_follows")]

    operations = [
        migrations.AddIndex(
            "report", models.Index(name="report_order", fields=["is_closed", "-made_at", "-id"])
        ),
        migrations.AddIndex(
            "sanction", models.Index(name="sanction_order", fields=["-made_at", "-id"])
        ),
    ]
