"""Has a browser fetch scripts before a page imports them."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template import Library
from django.templatetags.static import static
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

_IMPORT = re.compile(r'^(?:import|export|\})[^"\n]*"(\.[^"]+\.js)";', re.MULTILINE)

register = Library()


@register.simple_tag
@cache
def preload_modules(*names: str) -> SafeString:
    """Links to these static modules and to all that they import, which browsers do not follow."""
    found = list(names)
    for name in found:
        source = Path(str(finders.find(name))).read_text("utf-8")
        paths = (posixpath.normpath(f"{name}/../{each}") for each in _IMPORT.findall(source))
        found += [path for path in dict.fromkeys(paths) if path not in found]
    link = '<link rel="modulepreload" href="{}" fetchpriority="low">'
    return format_html_join("", link, ([static(name)] for name in found))
