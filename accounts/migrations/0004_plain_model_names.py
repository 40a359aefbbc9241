from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Each table's name is fixed first, so nothing changes in the database."""

    dependencies = [("accounts", "0003_look_alikes_links_and_deleted_accounts")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("tie", "accounts_tie"),
                migrations.AlterModelTable("formanswer", "accounts_formanswer"),
                migrations.AlterField(
                    model_name="tie",
                    name="owner",
                    field=models.ForeignKey(
                        db_index=False,
                        on_delete=models.CASCADE,
                        related_name="relationships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ]
        ),
        migrations.RenameModel("Tie", "Relationship"),
        migrations.RenameModel("FormAnswer", "StoredResponse"),
    ]
