from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models

# How the release before this migration judged the losses that it stored.
MOVES_ANALYSED = 12
MAX_MISTAKES = 5
MIN_MISTAKE_DOTS = 1.5
STANDARD_ERRORS = 2.5


def keep_finished_reviews(apps: Apps, schema_editor: object) -> None:
    reviews: Any = apps.get_model("studies", "Review").objects
    for game_id in list(reviews.values_list("pk", flat=True)):
        review = reviews.select_related("game").get(pk=game_id)
        if not review.mistakes or len(review.mistakes) < min(MOVES_ANALYSED, review.game.moves):
            review.delete()
            continue
        significant = [
            {"move": number, "loss": round(dots), "better": better}
            for number, dots, error, better in review.mistakes
            if dots - STANDARD_ERRORS * error >= MIN_MISTAKE_DOTS
        ]
        largest = sorted(significant, key=lambda mistake: -mistake["loss"])[:MAX_MISTAKES]
        review.mistakes = sorted(largest, key=lambda mistake: mistake["move"])
        review.estimates = [[lead, None, None] for lead, _ in review.estimates]
        review.positions, review.is_outdated = len(review.estimates), True
        review.save()


def delete_reviews(apps: Apps, schema_editor: object) -> None:
    apps.get_model("studies", "Review").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0003_review_claim"),
    ]

    operations = [
        migrations.RemoveField(model_name="review", name="claimed_at"),
        migrations.RenameField(model_name="review", old_name="losses", new_name="mistakes"),
        migrations.AddField(
            model_name="review", name="positions", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="review", name="examined", field=models.PositiveIntegerField(default=0)
        ),
        migrations.AddField(model_name="review", name="task_id", field=models.UUIDField(null=True)),
        migrations.AddField(
            model_name="review", name="is_outdated", field=models.BooleanField(default=False)
        ),
        migrations.RunPython(keep_finished_reviews, delete_reviews),
    ]
