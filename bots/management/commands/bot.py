import asyncio
import logging
import os
import signal
from argparse import ArgumentParser
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from bots.bridge.account import Account
from bots.bridge.engine import TOKEN_VARIABLE
from bots.bridge.engine_pool import EnginePool
from bots.bridge.site import CannotGoOn, Site
from bots.terms import AcceptedTerms, GamePace
from kropki import Variant
from kropki.options import SIDES
from runtime.arguments import Between


class Command(BaseCommand):
    help = (
        "Seats an engine, a program that answers a line of SGF with a move, at a Kropki site. "
        f"The account's token goes in {TOKEN_VARIABLE}. It needs no database."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("command", nargs="+", metavar="COMMAND", help="the engine, after --")
        add("--url", required=True, help="the site, such as https://kropki.example")
        add("--variants", nargs="+", choices=[*map(str, Variant)], default=[Variant.TERRITORY])
        add("--paces", nargs="+", choices=[*map(str, GamePace)], default=[*GamePace])
        add("--rated", action="store_true", help="accept rated games too; for a bot account")
        side, seconds = Between(SIDES[0], SIDES[-1]), Between(0.001, 86_400)
        add("--sides", nargs=2, type=side, metavar=("MIN", "MAX"), default=[SIDES[0], SIDES[-1]])
        add("--games", type=Between(1, 1000), default=10, help="the most timed games at once")
        add("--engines", type=Between(1, 256), default=1, help="how many engine processes to run")
        add("--timeout", type=seconds, default=60, help="seconds until a silent engine is replaced")

    def handle(self, *args: Any, **options: Any) -> None:
        if not _is_site_address(url := options["url"].rstrip("/")):
            raise CommandError("--url must look like https://kropki.example")
        terms, token = _terms(options), os.environ.get(TOKEN_VARIABLE, "").strip()
        if not (token.isascii() and token.isprintable() and token):
            raise CommandError(f"Put a token from {url}/accounts/tokens/ in {TOKEN_VARIABLE}.")
        levels = {0: logging.WARNING, 1: logging.INFO}
        logging.getLogger("bots.bridge").setLevel(levels.get(options["verbosity"], logging.DEBUG))
        try:
            with suppress(KeyboardInterrupt, asyncio.CancelledError):
                asyncio.run(_play(url, token, terms, options))
        except CannotGoOn as error:
            raise CommandError(error) from None


def _terms(options: dict[str, Any]) -> AcceptedTerms:
    min_side, max_side = options["sides"]
    if min_side > max_side:
        raise CommandError(f"--sides must be from {SIDES[0]} to {SIDES[-1]}, the smaller first.")
    return AcceptedTerms(
        variants=[*dict.fromkeys(options["variants"])],
        paces=[*dict.fromkeys(options["paces"])],
        rated=options["rated"],
        min_side=min_side,
        max_side=max_side,
    )


def _is_site_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_plain = parts.port != 0 and not (parts.username or parts.query or parts.fragment)
    except ValueError:
        return False
    return is_plain and parts.scheme in ("http", "https") and bool(parts.hostname)


async def _play(url: str, token: str, terms: AcceptedTerms, options: dict[str, Any]) -> None:
    """No signal reaches the engines, so the bridge ends them. It outlives a hang-up under nohup."""
    engines = EnginePool(options["command"], options["engines"], options["timeout"])
    async with aclosing(Site(url, token)) as site:
        account = Account(site, engines, terms, options["games"])
        playing = asyncio.create_task(account.play(settings.DATA_DIR / "bot"))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, playing.cancel)
        await playing
