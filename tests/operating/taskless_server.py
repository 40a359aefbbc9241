"""The server with one fault put in: it never gets round to its queued tasks."""

import os

import django

from kropki_site.cli import main

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kropki_site.settings")
django.setup()

from accounts.services import mail  # noqa: E402
from runtime import task_queue  # noqa: E402


async def _do_nothing(*_):
    pass


task_queue.run_due_tasks = _do_nothing
mail.MAX_WAIT_SECONDS = 0
main()
