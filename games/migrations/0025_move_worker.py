from django.db import migrations


class Migration(migrations.Migration):
    """`realtime` has taken the model over, with its table."""

    dependencies = [("games", "0024_clear_early_fingerprints"), ("realtime", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Worker")])
    ]
