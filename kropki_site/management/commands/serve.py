import gc
import signal
import threading
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError, connection

from kropki.computer.installation import NOT_INSTALLED
from kropki_site import jobs
from kropki_site.open_files import raise_open_file_limit
from kropki_site.start_up import join_workers, record_site_url
from realtime.hub import hub
from runtime import process_pool
from runtime.arguments import Between
from runtime.computer import pool, remote
from runtime.computer.availability import has_computer

_WILDCARD_HOSTS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Migrates the database, then serves the site and its sockets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument(
            "--port", default=8000, type=Between(0, 65535), help="default: %(default)s"
        )
        # For the help alone: kropki_site/cli.py acts on it before any of the site is loaded.
        parser.add_argument(
            "--reload", action="store_true", help="restart whenever a file of the site is edited"
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        try:
            if settings.ROLE == "computer":
                self._think()
            else:
                self._serve(host, port)
        finally:
            remote.stop()
            process_pool.stop_all()

    def _think(self) -> None:
        """Takes the other workers' jobs until a signal comes. It uses no port and no database."""
        if not has_computer():
            raise CommandError(NOT_INSTALLED)
        stopped = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopped.set())
        pool.start()
        self.stdout.write("Kropki is thinking for the other workers.")
        self.stdout.flush()
        stopped.wait()

    def _serve(self, host: str, port: int) -> None:
        from kropki_site import server
        from kropki_site.asgi import application

        name = f"[{host}]" if ":" in host else host
        if host in _WILDCARD_HOSTS:
            name = "localhost"
            if not settings.CSRF_TRUSTED_ORIGINS:
                self.stderr.write("To let other machines in, put their address for this site")
                self.stderr.write(f"in KROPKI_ORIGINS, such as http://kropki.example:{port}.")
        settings.ALLOWED_HOSTS.append(name)
        raise_open_file_limit()

        def on_ready(port: int) -> None:
            jobs.start()
            pool.start()
            record_site_url(f"http://{name}:{port}")
            if not has_computer():
                self.stdout.write(f"This site runs without its computer. {NOT_INSTALLED}")
                if settings.REDIS_URL:
                    self.stdout.write("If another worker has them, set KROPKI_ROLE=web here.")
            self.stdout.write(f"Data is kept in {settings.DATA_DIR}")
            self.stdout.write(f"Kropki is at http://{name}:{port}/")
            self.stdout.flush()

        try:
            with join_workers():
                _freeze_imported_objects()
                hub.heartbeat.register()
                connection.close()
                server.serve(application, host, port, on_ready, hub.stop)
        except (OperationalError, psycopg.OperationalError) as error:
            raise CommandError(f"Cannot use the database: {error}") from None


def _freeze_imported_objects() -> None:
    """Hides them from the garbage collector, so that a full collection stalls no socket."""
    import_module(settings.ROOT_URLCONF)
    gc.collect()
    gc.freeze()
