import os

from django.conf import settings


def keep_in_data_folder() -> None:
    """Call it before the search is imported. Child processes inherit the setting."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(settings.DATA_DIR / "numba"))
