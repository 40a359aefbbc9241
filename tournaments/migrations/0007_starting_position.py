from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_settle_requests_and_times")]

    operations = [migrations.RenameField("tournament", "position", "starting_position")]
