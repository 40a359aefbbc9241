"""Follows an account's news: answers its invitations, and sits down at the games.

A bot's games are all the bridge's. Of a person's, it plays only those that it has accepted.
"""

import asyncio
import json
import logging
from contextlib import aclosing, suppress
from pathlib import Path
from urllib.parse import urlencode

from bots.bridge.accepted_games import AcceptedGames
from bots.bridge.engine_pool import EnginePool
from bots.bridge.site import CannotGoOn, Refused, Site
from bots.bridge.table import Table
from bots.terms import AcceptedTerms, GamePace
from kropki.serial import Json

logger = logging.getLogger(__name__)


class Account:
    def __init__(
        self, site: Site, engines: EnginePool, terms: AcceptedTerms, max_live_games: int
    ) -> None:
        self._site, self._engines = site, engines
        self._terms, self._max_live_games = terms, max_live_games
        self._accepted: AcceptedGames | None = None
        """None for a bot."""
        self._me: Json = {}
        self._invitations: dict[str, Json] = {}
        self._paces: dict[str, GamePace] = {}
        """Of the games that are being played, by id."""
        self._changed = asyncio.Event()

    async def play(self, state_dir: Path) -> None:
        """Plays until it is cancelled, or raises `CannotGoOn`."""
        me = await _check_token(self._site, self._terms)
        if not me["bot"]:
            self._accepted = AcceptedGames(state_dir, self._site.url, me["nick"])
        try:
            async with asyncio.TaskGroup() as self._tasks:
                self._tasks.create_task(self._engines.run())
                self._tasks.create_task(self._answer_invitations())
                await self._follow_news()
        except ExceptionGroup as failures:
            raise _first_of(failures) from None

    async def _follow_news(self) -> None:
        query = urlencode(self._terms.model_dump(mode="json"), doseq=True)
        async with aclosing(self._site.messages(f"/ws/me/?{query}")) as messages:
            async for _, message in messages:
                if message.get("reason") == "bad-token":
                    raise CannotGoOn(message["message"])
                if message["type"] == "me":
                    self._me, self._invitations = message, {}
                    logger.info("Connected to %s as %s.", self._site.url, message["nick"])
                    if self._accepted is not None:
                        running = {game["id"] for game in _all_in(message, "game")}
                        self._accepted.keep_only({*running, *self._paces})
                for invitation in _all_in(message, "invitation"):
                    self._note(invitation)
                for game in _all_in(message, "game"):
                    is_own = self._accepted is None or game["id"] in self._accepted
                    if is_own and not game["ending"]:
                        self._sit_down(game["id"], game)

    async def _answer_invitations(self) -> None:
        """An invitation that comes while the bot is full waits for a game to end."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            for invitation in list(self._invitations.values()):
                objection = self._terms.objection_to(invitation)
                if objection or self._has_room_for(invitation):
                    self._invitations.pop(invitation["id"], None)
                    await self._answer(invitation, objection)

    def _note(self, invitation: Json) -> None:
        if invitation["status"] == "open" and invitation["invitee"] == self._me["nick"]:
            self._invitations[invitation["id"]] = invitation
            self._changed.set()
        else:
            self._invitations.pop(invitation["id"], None)

    def _has_room_for(self, invitation: Json) -> bool:
        """Only games with a clock count, since one without may be left standing for weeks."""
        live = sum(pace is GamePace.LIVE for pace in self._paces.values())
        is_live = GamePace.of(invitation["time_control"]) is GamePace.LIVE
        return not is_live or live < self._max_live_games

    async def _answer(self, invitation: Json, objection: str | None) -> None:
        address, inviter = f"/api/invitations/{invitation['id']}", invitation["inviter"]
        try:
            if objection is None:
                game_id = json.loads(await self._site.request("POST", f"{address}/accept"))["game"]
                if self._accepted is not None:
                    self._accepted.add(game_id)
                self._sit_down(game_id, invitation)
                return
            logger.info("Not accepting %s, because of the %s.", inviter, objection)
        except Refused as refusal:
            logger.info("Could not accept %s. %s", inviter, refusal)
        # A person may want to accept it themselves.
        if self._accepted is None:
            with suppress(Refused):
                await self._site.request("POST", f"{address}/decline")

    def _sit_down(self, game_id: str, terms: Json) -> None:
        if game_id not in self._paces:
            self._paces[game_id] = GamePace.of(terms["time_control"])
            self._tasks.create_task(self._play(game_id))

    async def _play(self, game_id: str) -> None:
        logger.info("Playing %s/games/%s/", self._site.url, game_id)
        try:
            await Table(self._site, self._engines, game_id).play()
        except Exception:
            # The other games go on, and this one's next news brings the bot back to it.
            logger.exception("Game %s was left.", game_id)
        finally:
            del self._paces[game_id]
            self._changed.set()


def _first_of(error: BaseException) -> BaseException:
    return _first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


async def _check_token(site: Site, terms: AcceptedTerms) -> Json:
    try:
        me: Json = json.loads(await site.request("GET", "/api/me"))
        scope, is_bot = me["scope"], me["bot"]
    except (Refused, ValueError, KeyError, TypeError):
        raise CannotGoOn(f"There is no Kropki site at {site.url}.") from None
    if scope != "play":
        raise CannotGoOn(
            f"This token cannot play. Make one that can at {site.url}/accounts/tokens/"
        )
    if terms.rated and not is_bot:
        raise CannotGoOn(f"Only a bot may play rated games. See {site.url}/accounts/bot/")
    return me


def _all_in(message: Json, name: str) -> list[Json]:
    """The first message holds a list of them, and each later one holds one or none."""
    return [message[name]] if name in message else message.get(f"{name}s", [])
