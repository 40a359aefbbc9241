from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from players.admin.base import Button, ButtonsAdmin, RecordsAdmin, annulment_buttons, person_column
from players.models import Sanction


@admin.register(Sanction)
class SanctionAdmin(ButtonsAdmin[Sanction], RecordsAdmin[Sanction]):
    fields = readonly_fields = list_display = ("made_at", "made_by", "kind", "player", "details")
    list_filter = ("kind",)
    list_select_related = ("moderator", "target", "deleted_moderator", "deleted_target")
    search_fields = ("target__nick", "target__search_key")
    deleted_player_field = "deleted_target"
    made_by = person_column("moderator", _("Moderator"))
    player = person_column("target", _("Player"))

    def buttons(self, request: HttpRequest, obj: Sanction) -> dict[str, Button]:
        # A deleted account has no page of its own, and may have no report.
        return annulment_buttons(obj.deleted_target) if obj.deleted_target else {}

    def has_change_permission(self, request: HttpRequest, obj: Sanction | None = None) -> bool:
        return False
