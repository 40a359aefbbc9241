import shlex
import sys
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from accounts.services.identity import NickTaken
from kropki_site import environment
from kropki_site.database_lock import database_lock
from kropki_site.demo.fill import Demo, HasMembers, fill
from kropki_site.start_up import prepare_database
from runtime.errors import Refusal

_REFUSED = """\
The site in {place} {fault}, so nothing was added.
For a demo beside it, {unset}set KROPKI_DATA_DIR to a new folder and run this again."""
_DONE = """\
The site now has sample members, games and tournaments. These passwords are not shown again:
{log_ins}

Serve the site, unless it is running, and log in at http://127.0.0.1:8000/accounts/login/
  {variable} {program} serve
To bring the bot online, with the computer as its engine:
  {variable} KROPKI_TOKEN={token} \\
    {program} bot --url http://127.0.0.1:8000 -- {program} computer
To throw the demo away, with all else that the site holds, stop the server and delete
  {place}"""


class Command(BaseCommand):
    help = "Fills a site that has no members with sample members, games and tournaments."

    def handle(self, *args: Any, **options: Any) -> None:
        has_url = bool(environment.text("DATABASE_URL"))
        place = f"{'the database of DATABASE_URL and ' * has_url}{settings.DATA_DIR}"
        try:
            prepare_database()
            # A second demo, or a server that is starting, waits for this one.
            with database_lock("migrating"):
                demo = fill()
        except (HasMembers, NickTaken) as error:
            fault = "has members" if isinstance(error, HasMembers) else "reserves a sample nick"
            unset = "unset DATABASE_URL, " * has_url
            raise CommandError(_REFUSED.format(place=place, fault=fault, unset=unset)) from None
        except (Refusal, OSError, OperationalError, psycopg.OperationalError) as error:
            raise CommandError(f"Nothing was added: {error}") from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Nothing was added.") from None
        is_script = sys.argv[0].endswith(".py")
        self.stdout.write(
            _DONE.format(
                log_ins=_log_ins(demo),
                variable=f"KROPKI_DATA_DIR={shlex.quote(str(settings.DATA_DIR))}",
                program=shlex.join([sys.executable, sys.argv[0]]) if is_script else "kropki",
                token=demo.bot_token,
                place=place,
            )
        )


def _log_ins(demo: Demo) -> str:
    cast = demo.cast
    roles = {
        cast.host: "start here: games to move in, notifications, studies and tournaments to manage",
        cast.staff: "has a report to look at, under /admin/",
        cast.bot: "a bot",
        **{each: f"a pupil of {cast.host}" for each in cast.passwords if each.is_pupil},
    }
    return "\n".join(
        f"  {member.nick:<13}{cast.passwords[member]}  {roles.get(member, '')}".rstrip()
        for member in roles | cast.passwords
    )
