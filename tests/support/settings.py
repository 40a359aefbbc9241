"""The site's settings under other environment variables, without starting a process."""

import os
import runpy
from types import SimpleNamespace
from unittest.mock import patch

from kropki_site import settings


def settings_with(**variables):
    with patch.dict(os.environ, variables):
        return SimpleNamespace(**runpy.run_path(settings.__file__))
