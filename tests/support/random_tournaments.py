"""Runs a seeded tournament through the services, with all that anyone may do to it."""

from contextlib import suppress
from datetime import timedelta
from random import Random

from accounts import rate_limits
from games.play import timeouts
from kropki import Colour
from players.models import Sanction
from players.services import annulment, deletion, moderation
from runtime import timestamps
from runtime.errors import Refusal
from tests.support.clubs import make_club
from tests.support.tournaments import Cup, player
from tournaments import labels
from tournaments.formats.results import Result
from tournaments.services import (
    appointments,
    challenges,
    entries,
    hand_pairing,
    organising,
    paper_rounds,
    undoing,
)

PACES = {
    "live": {},
    "appointment": {"pace": "appointment", "round_days": "2"},
    "correspondence": {"clock": "days", "days": "1"},
    "paper": {"pace": "paper", "stakes": "casual"},
}
MISHAPS = 6


class RandomTournament(Cup):
    """It keeps its own record, by entry, of `bans` and of those who are always `absent`."""

    def __init__(self, organiser, staff, kind, pace, seed):
        self.random = random = Random(f"{kind} {pace} {seed}")
        self.staff, self.joined = staff, random.randint(4, 7 if kind != "round-robin" else 5)
        terms = {
            "rounds": random.randint(2, 4),
            "games_per_match": random.randint(1, 2),
            "group_size": 3,
            "division_size": random.randint(2, 4),
            "arena_minutes": 20,
            "stakes": random.choice(["rated", "casual"]),
            "is_double": "on" if random.random() < 0.15 else "",
        }
        terms = {name: str(value) for name, value in terms.items()}
        terms |= {"format": kind, "checks_pairings": random.choice(["", "", "on"]), **PACES[pace]}
        if kind == "team-match":
            self._arrange_match(organiser, terms)
        else:
            super().__init__(organiser, self.joined, **terms)
        self.absent = {each.pk for each in self.stored.entries.all() if random.random() < 0.15}
        self.bans, self.annulled, self.done = {}, set(), []
        self.mishaps_left = MISHAPS

    def _arrange_match(self, organiser, terms):
        """The organiser leads both clubs."""
        players = [player(f"P{number}") for number in range(1, self.joined + 1)]
        club, rival = (make_club(organiser, *players[side::2]) for side in (0, 1))
        super().__init__(organiser, 0, club=club.pk, rival=rival.pk, **terms)
        challenges.accept(self.id, organiser, "", "")
        for each in players:
            self.join(each.nick)

    def step(self):
        """Some games are played or missed, something may go wrong, and time passes."""
        for pairing in self.undecided():
            self.maybe_mishap(0.15)
            pairing = self.stored.pairings.filter(pk=pairing.pk, result="").first()
            if pairing and self.random.random() < 0.85:
                self.attend(pairing)
        self.maybe_mishap(0.3)
        now = timestamps.from_datetime(self.now)
        timeouts.end_if_overdue(timeouts.overdue_games(now), now, now)
        stored = self.stored
        if stored.is_on_paper and stored.state == "running" and not self.undecided():
            self.start()
        here = stored.entries.filter(user__is_banned=False).values_list("user__nick", flat=True)
        wait = {"minutes": 3} if stored.pace == "live" else {"hours": 13}
        self.now = max(self.now, stored.held_until or self.now)
        self.advance(" ".join(here), **wait)

    def attend(self, pairing):
        came = [
            each.pk not in self.absent and self.random.random() < 0.92 for each in pairing.entries
        ]
        if self.stored.is_on_paper:
            played = self.random.choice([Result.BLUE, Result.RED, Result.DRAW])
            result = played if all(came) else Result.by_forfeit(*came)
            paper_rounds.set_result(self.id, self.organiser, pairing.pk, result, "", self.now)
        elif not pairing.game_id and self.stored.pace == "appointment":
            with suppress(Refusal):
                self._arrange(pairing, came)
            pairing = self.stored.pairings.filter(pk=pairing.pk).first()
        if pairing and pairing.game_id and not pairing.result:
            with suppress(Refusal):
                self._play(pairing, came)

    def maybe_mishap(self, chance):
        if self.mishaps_left and self.random.random() < chance:
            self.mishaps_left -= 1
            self.mishap()

    def mishap(self):
        rate_limits.forget_tries()
        action = self.random.choice(
            [
                *(self._leave, self._remove, self._ban, self._delete, self._annul, self._restore),
                *(self._join, self._come_back, self._reinstate, self._reinstate),
                *(self.correct, self.correct, self.correct, self._move_deadline),
                *(self._replay, self._undo_draw, self._cancel_for_a_while, self._go_down),
                *(self._pair_by_hand, self._pair_by_hand),
            ]
        )
        entry = self.random.choice(self.stored.entries.order_by("pk") or [None])
        self.now += timedelta(seconds=1)
        if entry and entry.user:
            with suppress(Refusal):
                action(entry)
                self.done.append(f"{action.__name__} {entry.user.nick}")

    def correct(self, entry=None):
        """It decides a game that is in play, too."""
        games = self.stored.pairings.exclude(red=None).order_by("pk")
        if pairing := self.random.choice(games or [None]):
            choices = [
                result
                for result in labels.CORRECTIONS
                if not result.was_played or self.absent.isdisjoint(e.pk for e in pairing.entries)
            ]
            result = self.random.choice(choices)
            organising.correct(self.id, self.organiser, pairing.pk, result, self.now)

    def _arrange(self, pairing, came):
        there = [each.user for each, does in zip(pairing.entries, came, strict=True) if does]
        time = (self.now + timedelta(minutes=1)).replace(microsecond=0)
        rate_limits.forget_tries()
        for user in there[:1]:
            appointments.propose(pairing.pk, user, time, self.now)
        for user in there[1:]:
            appointments.accept(pairing.pk, user, time, self.now)
            self.advance(" ".join(each.nick for each in there), pairing.room, minutes=1)

    def _play(self, pairing, came):
        table, loser = self.table(pairing), self.random.choice(list(Colour))
        for colour, does in zip(Colour, came, strict=True):
            pairing.game.seats.filter(colour=colour).update(away_since=None if does else 1)
        moves = ["aa", "bb"][table.game.moves :]
        if not all(came):
            table.play("aa" if came[0] and len(moves) == 2 else "")
        elif self.random.random() < 0.07:
            table.send(loser, "resign")
        else:
            table.play(" ".join(moves))
            if self.random.random() < 0.9:
                table.send(loser, "resign")

    def _leave(self, entry):
        entries.withdraw(self.id, entry.user, self.now)

    def _remove(self, entry):
        organising.remove(self.id, self.organiser, entry.pk, self.now)

    def _ban(self, entry):
        moderation.sanction(self.staff, entry.user, Sanction.Kind.BAN)
        self.bans[entry.pk] = self.now

    def _delete(self, entry):
        deletion.delete_account(entry.user)

    def _annul(self, entry):
        annulment.set_annulled(self.staff, entry.user, is_annulled=True)
        self.annulled.add(entry.pk)

    def _restore(self, entry):
        for cheater in self.stored.entries.filter(pk__in=self.annulled).exclude(user=None):
            annulment.set_annulled(self.staff, cheater.user, is_annulled=False)
            self.annulled.remove(cheater.pk)

    def _join(self, entry):
        self.joined += 1
        entries.join(self.id, player(f"P{self.joined}"))

    def _come_back(self, entry):
        if not entry.user.is_banned:
            entries.join(self.id, entry.user)

    def _reinstate(self, entry):
        gone = self.stored.entries.filter(status__in=entry.GONE).order_by("pk")
        undoing.reinstate(self.id, self.organiser, self.random.choice(gone or [entry]).pk, self.now)

    def _move_deadline(self, entry):
        unit = timedelta(minutes=1) if self.stored.pace == "live" else timedelta(hours=3)
        time = self.now + unit * self.random.randint(1, 30)
        organising.move_deadline(self.id, self.organiser, time, self.now)

    def _replay(self, entry):
        if (
            pairing := self.stored.pairings.exclude(red=None)
            .exclude(result="")
            .order_by("pk")
            .last()
        ):
            undoing.replay(self.id, self.organiser, pairing.pk, self.now)

    def _pair_by_hand(self, entry):
        others = self.stored.entries.exclude(pk=entry.pk).order_by("pk")
        red_id = self.random.choice([*others.values_list("pk", flat=True), None])
        hand_pairing.pair(self.id, self.organiser, entry.pk, red_id, self.now)

    def _undo_draw(self, entry):
        undoing.undo_draw(self.id, self.organiser, self.stored.round, self.now)

    def _cancel_for_a_while(self, entry):
        organising.cancel(self.id, self.organiser, self.now)
        self.mishap()
        undoing.restore(self.id, self.organiser, self.now)

    def _go_down(self, entry):
        self.go_down(hours=self.random.randint(1, 30))
