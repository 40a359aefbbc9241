from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.chat.models import Line
from players.admin.base import ButtonsAdmin, Deed, sanctions_for
from players.models import Report, Sanction
from players.services import moderation

LINES_EACH_WAY = 15


@admin.register(Report)
class ReportAdmin(ButtonsAdmin[Report]):
    list_display = ("reason", "accused", "reporter", "made_at", "is_closed")
    fields = readonly_fields = (*list_display, "note")
    list_filter = ("is_closed", "reason")
    list_select_related = ("accused", "reporter")

    def deeds(self, request: HttpRequest, obj: Report) -> dict[str, tuple[Any, Deed]]:
        deeds = sanctions_for(obj.accused) if obj.accused else {}
        if obj.line and not obj.line.is_removed:
            kind = Sanction.Kind.REMOVE_LINE
            deeds[kind] = kind.label, partial(moderation.remove_line, line=obj.line)
        if not obj.is_closed:
            deeds["close"] = _("Close the report"), lambda moderator: moderation.close(obj)
        return deeds

    def context(self, obj: Report) -> dict[str, object]:
        return {"player": obj.accused, "game": obj.game, "quoted": obj.line, "lines": _around(obj)}


def _around(report: Report) -> list[Line]:
    lines = Line.objects.select_related("author")
    if not report.line:
        about = (
            lines.filter(game=report.game) if report.game else lines.filter(author=report.accused)
        )
        return list(about.order_by("-id")[: 2 * LINES_EACH_WAY])[::-1]
    room = lines.filter(game=report.line.game)
    before = room.filter(pk__lte=report.line.pk).order_by("-id")[:LINES_EACH_WAY]
    return [*before[::-1], *room.filter(pk__gt=report.line.pk).order_by("id")[:LINES_EACH_WAY]]
