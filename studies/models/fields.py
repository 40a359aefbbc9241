from typing import TYPE_CHECKING, Any

from django.db import models

from studies.rows import decoded, encoded

if TYPE_CHECKING:
    _Base = models.Field[Any, Any]
else:
    _Base = models.BinaryField


class JsonBytesField(_Base):
    """JSON as bytes, since a comment may hold a NUL, which PostgreSQL's text and jsonb refuse."""

    def deconstruct(self) -> Any:
        """Migrations see a plain `BinaryField`, and so import nothing that may change."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.BinaryField", args, kwargs

    def from_db_value(self, value: bytes | memoryview | None, *context: object) -> Any:
        return None if value is None else decoded(value)

    def get_prep_value(self, value: object) -> bytes | None:
        return None if value is None else encoded(value)
