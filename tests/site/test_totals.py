"""The stored results agree with a recount of the games, whatever happens to them."""

from contextlib import suppress
from importlib import import_module
from itertools import product
from random import Random

import pytest
from django.db import connection

from accounts import data_registry
from accounts.models import DeletedAccount, User
from accounts.services import identity
from games.history import totals
from games.history.players import Player
from games.history.search import Search
from games.models import Game, HeadToHead, Total
from kropki import Colour, Variant
from players.services import annulment, deletion, moderation
from tests.support.matches import Match

VARIANTS = Variant.TERRITORY, Variant.NO_TERRITORY


def recount(player, games):
    results = {"won": 0, "drawn": 0, "lost": 0}
    for game in games:
        if colour := game.colour_of(player.pk):
            results["won" if game.winner == colour else "lost" if game.winner else "drawn"] += 1
    return results


def check_against_recount():
    users = list(User.objects.all())
    for viewer in [None, *users]:
        games = list(Game.objects.counted().visible_to(viewer).with_players())
        for player in users:
            assert totals.results_by_variant(player, viewer) == {
                variant: recount(player, [each for each in games if each.variant == variant])
                for variant in Variant
            }
            if viewer and viewer != player:
                shared = [each for each in games if each.colour_of(viewer.pk)]
                assert totals.results_against(player, viewer) == recount(player, shared)


class RandomSite:
    def __init__(self, seed, staff, client_of):
        self.random, self.staff, self.client_of = Random(seed), staff, client_of
        self.members = [User.objects.create(nick=f"p{number}") for number in range(4)]
        self.guest, self.running = identity.create_guest(), []

    def start(self):
        # None is the computer.
        players = self.random.sample([*self.members, self.guest, self.guest, None], 2)
        if players[0] != players[1]:
            terms = {"is_private": self.random.random() < 0.4, "is_rated": True}
            match = Match(*players, self.random.choice(VARIANTS), **terms)
            self.running.append(match.play("aa bb" if self.random.random() < 0.9 else ""))

    def finish(self):
        match = self.running.pop(self.random.randrange(len(self.running))) if self.running else None
        if not match or match.game.ended_at:
            return
        if self.random.random() < 0.3 and match.game.moves and not match.game.computer:
            match.send(Colour.BLUE, "offer", kind="draw")
            match.send(Colour.RED, "accept", offer=match.events[-1]["seq"])
        else:
            match.won_by(self.random.choice([*Colour]))

    def annul_or_restore(self):
        player = self.random.choice([*self.members, self.guest, *DeletedAccount.objects.all()])
        with suppress(moderation.AlreadyDone):
            annulment.set_annulled(self.staff, player, is_annulled=self.random.random() < 0.4)

    def merge(self):
        data_registry.merge(self.guest, self.random.choice(self.members))
        self.guest = identity.create_guest()

    def delete(self):
        leaver = self.members.pop(self.random.randrange(len(self.members)))
        self.members.append(User.objects.create(nick=f"after{leaver.pk}"))
        deletion.delete_account(leaver)

    def import_game(self):
        member = self.random.choice(self.members)
        record = f"(;GM[40]SZ[9]PB[{member.nick}]PW[{self.random.random()}]RE[B+R];B[aa];W[bb])"
        assert self.client_of(member).post("/games/import/", {"text": record}).status_code == 302


@pytest.mark.parametrize("seed", range(2))
def test_the_totals_are_those_of_a_recount(seed, staff, client_of):
    site = RandomSite(seed, staff, client_of)
    steps = [site.start, site.finish] * 30 + [site.annul_or_restore] * 8
    steps += [site.merge, site.merge, site.delete] * 2 + [site.import_game]
    site.random.shuffle(steps)
    for number, step in enumerate(steps):
        step()
        if number % 25 == 24:
            check_against_recount()
    assert HeadToHead.objects.filter(is_private=True).exists()

    for model in (Total, HeadToHead):
        model.objects.all().delete()
    for statement in import_module("games.migrations.0027_totals_and_indexes").COUNT:
        connection.cursor().execute(statement)
    check_against_recount()


def test_a_pair_is_found_from_either_side_though_one_has_played_more(member, other, guest):
    Match(member, guest).play("aa bb").won_by(Colour.BLUE)
    won, lost = (Match(member, other).play("aa bb").won_by(colour).id for colour in Colour)
    for (one, two), result in product([(member, other), (other, member)], ["won", "lost"]):
        page = Search(player=Player.of(one), opponent=Player.of(two), result=result).page()
        expected = won if (one == member) == (result == "won") else lost
        assert [game.pk for game in page.games] == [expected]
