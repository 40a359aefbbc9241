from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

from games.live.hub import hub
from games.live.tasks import spawn
from kropki_site.housekeeping import keep_house

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Migrates the database, then serves the site and its sockets."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", default=8000, type=int, help="default: %(default)s")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from kropki_site import server
        from kropki_site.asgi import application

        if not 0 <= port <= 65535:
            raise CommandError("A port is a number from 0 to 65535.")
        name = f"[{host}]" if ":" in host else host
        if host in _EVERY_ADDRESS:
            name = "localhost"
            if not settings.CSRF_TRUSTED_ORIGINS:
                self.stderr.write("To let other machines in, put their address for this site")
                self.stderr.write(f"in KROPKI_ORIGINS, such as http://kropki.example:{port}.")
        settings.ALLOWED_HOSTS.append(name)
        self._prepare_database()

        def on_ready(port: int) -> None:
            hub.start()
            spawn(keep_house())
            self.stdout.write(f"Data is kept in {settings.DATA_DIR}")
            self.stdout.write(f"Kropki is at http://{name}:{port}/")
            self.stdout.flush()

        try:
            server.serve(application, host, port, on_ready)
        except server.CannotListen as error:
            raise CommandError(f"{error} Choose another --host or --port.") from None

    def _prepare_database(self) -> None:
        try:
            call_command("migrate", verbosity=0, interactive=False)
            hub.make_up_for_downtime()
        except OperationalError as error:
            raise CommandError(f"Cannot use the database: {error}") from None
        connection.close()
