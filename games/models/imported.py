from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from games.models.game import Game
from kropki.sgf.pointsxt import is_save


class Import(models.Model):
    """What a game that was played elsewhere has in place of events."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="imported")
    # The operator's imports have none.
    importer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="imports", db_index=False
    )
    imported_at = models.DateTimeField(default=timezone.now)
    # Copied from the game, so that one index gives a person's imports in order.
    ended_at = models.DateTimeField()
    # As much of the date as the record gives: 2019-04-13, 2019-04, 2019 or nothing.
    recorded_date = models.CharField(max_length=10, blank=True)
    # None if the release that stored the tree may have left out some of the file.
    fingerprint = models.CharField(max_length=64, null=True)  # noqa: DJ001
    # The codec that gave the tree. Blank for pasted text and a PointsXT save, which have no other.
    encoding = models.CharField(max_length=32, blank=True)
    is_guess = models.BooleanField(default=False)
    # Its moves, variations and comments, as `kropki.tree_json.packed` writes them.
    tree = models.BinaryField()
    # The game's own bytes, with all that its tree leaves out. Early imports have none.
    original = models.BinaryField(null=True)

    class Meta:
        indexes = [models.Index(name="import_history", fields=["importer", "-ended_at", "-game"])]
        constraints = [
            models.UniqueConstraint(name="one_copy_a_person", fields=["importer", "fingerprint"]),
            models.UniqueConstraint(
                name="one_copy_for_the_site", fields=["fingerprint"], condition=Q(importer=None)
            ),
        ]

    def is_managed_by(self, user: User) -> bool:
        """A game's link is not enough, since its file may hold a letter or properties not shown."""
        return self.importer_id == user.pk if self.importer_id else user.is_staff

    @property
    def data(self) -> bytes:
        """The original as bytes, which PostgreSQL's driver may give as a view."""
        return bytes(self.original or b"")

    @property
    def suffix(self) -> str:
        return "sav" if is_save(self.data) else "sgf"


@receiver(pre_delete, sender=User)
def _delete_imported_games(instance: User, **signal: object) -> None:
    """A cascade would take a user's imports, and leave their games."""
    Game.objects.filter(imported__importer=instance).delete()
