from kropki_site.settings import *  # noqa: F403
from kropki_site.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.example.dice"]
