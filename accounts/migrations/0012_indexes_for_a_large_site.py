from django.db import migrations, models
from django.db.models import Q

from accounts.models.user import Bytewise


class Migration(migrations.Migration):
    dependencies = [("accounts", "0011_security_alerts")]

    operations = [
        migrations.AddIndex(
            "relationship",
            models.Index(name="blocked_by", fields=["other", "kind"], condition=Q(kind="blocks")),
        ),
        migrations.AddIndex(
            "user",
            models.Index("is_guest", Bytewise("search_key"), "is_banned", name="user_search"),
        ),
        migrations.AddIndex(
            "user", models.Index(name="guest_seen", fields=["seen_on"], condition=Q(is_guest=True))
        ),
        *(
            migrations.AddIndex(
                "user",
                models.Index(name=f"user_{flag}", fields=["id", flag], condition=Q((flag, True))),
            )
            for flag in ("is_bot", "is_staff", "is_muted", "is_banned")
        ),
    ]
