"""The terms that a player last chose, with which the form starts the next time."""

from collections.abc import Mapping

from accounts.models import User
from games.models import LastTerms


def recall(user: User | None, form: str) -> dict[str, str]:
    stored = user and LastTerms.objects.filter(user=user, form=form).first()
    return stored.fields if stored else {}


def remember(user: User, form: str, fields: Mapping[str, str]) -> None:
    """Stores the fields. Those that are not given stay as they were."""
    merged = {**recall(user, form), **fields}
    LastTerms.objects.update_or_create(user=user, form=form, defaults={"fields": merged})
