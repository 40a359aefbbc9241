"""Themes in words."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from kropki.puzzles.puzzle import Theme


class ThemeLabel(NamedTuple):
    name: StrOrPromise
    lesson: StrOrPromise


THEMES = {
    Theme.CAPTURE: ThemeLabel(_("Capture"), _("Leave the group no way out.")),
    Theme.LADDER: ThemeLabel(_("Ladders"), _("Chase the group with a threat on every move.")),
    Theme.NET: ThemeLabel(_("Nets"), _("A quiet move can trap what a chase would lose.")),
    Theme.SAVE: ThemeLabel(_("Saving a group"), _("See the capture coming, and prevent it.")),
    Theme.EDGE: ThemeLabel(_("Reaching the edge"), _("A group joined to the edge is safe.")),
    Theme.POOL: ThemeLabel(_("Breaking a pool"), _("A pool falls with the dots of its wall.")),
    Theme.CLOSE: ThemeLabel(_("The best way to close"), _("Take the most, and leave no answer.")),
    Theme.STOP: ThemeLabel(_("Is STOP safe?"), _("Loose dots are lost when you stop.")),
}
