from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("studies", "0011_fill_chapters")]

    operations = [migrations.RemoveField(model_name="study", name="tree")]
