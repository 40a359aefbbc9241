from __future__ import annotations

from django.db import models
from django.utils.translation import gettext_lazy as _


class SiteSettings(models.Model):
    """What staff can change while the site runs. There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("Name of the site"), max_length=30, blank=True)
    announcement = models.TextField(
        _("Announcement"),
        max_length=500,
        blank=True,
        help_text=_("Shown at the top of the front page, until you clear it."),
    )
    about = models.TextField(_("About this site"), blank=True)
    guests_may_enter = models.BooleanField(_("New guests may enter"), default=True)
    guests_may_chat = models.BooleanField(_("Guests may chat"), default=True)
    contact = models.TextField(_("Who runs this site"), blank=True)
    terms = models.TextField(_("Terms of use"), blank=True)
    dump_licence = models.CharField(
        _("Licence of the monthly files of games"),
        max_length=200,
        blank=True,
        help_text=_("Such as CC0 1.0 or CC BY 4.0."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return self.name or "Kropki"

    @classmethod
    def current(cls) -> SiteSettings:
        return cls.objects.first() or cls()
