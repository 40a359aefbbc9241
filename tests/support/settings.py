"""The site's settings under other environment variables, without starting a process."""

import runpy
from types import SimpleNamespace
from unittest.mock import patch

from kropki_site import settings
from kropki_site.environment import env


def settings_with(**variables):
    with patch.dict(env.ENVIRON, variables):
        return SimpleNamespace(**runpy.run_path(settings.__file__))
