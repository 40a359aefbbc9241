from django.db import models
from django.utils import timezone


class StoredResponse(models.Model):
    """The response to a posted form, kept for a while in case the form comes again."""

    # A keyed digest of the form's id, address and fields, which may hold a password.
    key = models.CharField(primary_key=True, max_length=64)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)
    # The CSRF cookie that the form came with. Only that browser may have the response again.
    csrf_cookie = models.TextField()
    # None until the view has returned.
    status = models.PositiveSmallIntegerField(null=True)
    headers = models.JSONField(default=dict)
    cookies = models.JSONField(default=list)
    body = models.BinaryField(default=b"")

    class Meta:
        db_table = "accounts_formanswer"

    def __str__(self) -> str:
        return self.key
