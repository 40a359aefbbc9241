from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models

from runtime import backfill

# How the release before this migration judged the losses that it stored.
MOVES_ANALYSED = 12
MAX_MISTAKES = 5
MIN_MISTAKE_DOTS = 1.5
STANDARD_ERRORS = 2.5


def keep_finished_reviews(apps: Apps, schema_editor: object) -> None:
    model: Any = apps.get_model("studies", "Review")
    for reviews in backfill.batches(model.objects.annotate(moves=models.F("game__moves")), 200):
        finished = [each for each in reviews if _is_finished(each)]
        for review in finished:
            _convert(review)
        backfill.save(model, finished, ["mistakes", "estimates", "positions", "is_outdated"])
    model.objects.filter(is_outdated=False).delete()


def _is_finished(review: Any) -> bool:
    return bool(review.mistakes) and len(review.mistakes) >= min(MOVES_ANALYSED, review.moves)


def _convert(review: Any) -> None:
    significant = [
        {"move": number, "loss": round(dots), "better": better}
        for number, dots, error, better in review.mistakes
        if dots - STANDARD_ERRORS * error >= MIN_MISTAKE_DOTS
    ]
    largest = sorted(significant, key=lambda mistake: -mistake["loss"])[:MAX_MISTAKES]
    review.mistakes = sorted(largest, key=lambda mistake: mistake["move"])
    review.estimates = [[lead, None, None] for lead, _ in review.estimates]
    review.positions, review.is_outdated = len(review.estimates), True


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
