from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from accounts.models import SiteSettings
from players.admin.base import FixedRowsAdmin


@admin.register(SiteSettings)
class SiteSettingsAdmin(FixedRowsAdmin[SiteSettings]):
    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SiteSettings:
        return SiteSettings.current()

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Shows the form of the only row, in place of a list."""
        return self.change_view(request, str(SiteSettings().pk))
