from django.db.models import Model

from accounts.data_registry import move
from accounts.models import User


def move_all(model: type[Model], column: str, guest: User, member: User) -> None:
    move(model._default_manager.filter(**{column: guest}), **{column: member})
