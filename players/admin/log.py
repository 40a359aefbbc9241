from django.contrib import admin
from django.http import HttpRequest

from players.admin.base import FixedRowsAdmin
from players.models import Sanction


@admin.register(Sanction)
class SanctionAdmin(FixedRowsAdmin[Sanction]):
    list_display = ("made_at", "moderator", "kind", "target", "details")
    list_filter = ("kind",)
    list_select_related = ("moderator", "target")
    search_fields = ("target__nick",)

    def has_change_permission(self, request: HttpRequest, obj: Sanction | None = None) -> bool:
        return False
