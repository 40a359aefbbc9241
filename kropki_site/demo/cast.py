"""The sample members, and the clock by which their past is played."""

from datetime import timedelta
from random import Random

from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.models import Relationship, User
from accounts.services import identity
from bots import services as bots
from chat import services as chat
from chat.messages import PostLine
from chat.models import Line
from notifications.models import Notification
from players.services import profiles
from runtime import ids, timestamps
from tournaments.models import LogEntry

# Strongest first.
_NAMES = ("Owl", "Fox", "Lynx", "Otter", "Heron", "Badger", "Stork", "Hare")
_ABOUT = "A sample account, made by “kropki demo”. Nobody real is behind it."


class Cast:
    def __init__(self, age: timedelta) -> None:
        self.random = Random(1)
        self.today = timezone.now()
        self.now = self.today - age
        self.passwords: dict[User, str] = {}
        self.players = [self._sign_up(name) for name in _NAMES]
        self.staff, self.bot = self._sign_up("Staff"), self._sign_up("Bot")
        self.staff.is_staff = True
        self.staff.save()
        bots.convert(self.bot)
        self.bot.refresh_from_db()
        # The account to look round with: notifications and games await it, but no live table.
        self.host = self.players[1]
        for other in self.players[2:5]:
            profiles.set_relationship(self.host, other, Relationship.Kind.FOLLOWS)
            profiles.set_relationship(other, self.host, Relationship.Kind.FOLLOWS)

    @property
    def now_ms(self) -> int:
        return timestamps.from_datetime(self.now)

    def alertness(self, user_id: int | None) -> float:
        ranks = {player.pk: rank for rank, player in enumerate(self.players)}
        return 0.95 - 0.06 * ranks.get(user_id or 0, 0)

    def wait(self, **duration: float) -> None:
        """Moves the clock on, first dating the rows whose services read the real one."""
        members = list(self.passwords)
        own = Q(tournament__organisers__in=members) | Q(tournament__club__isnull=False)
        log = LogEntry.objects.filter(own, made_at__gte=self.today)
        log.update(made_at=self.now)
        notifications = Notification.objects.filter(user__in=members, created_at__gte=self.today)
        notifications.update(created_at=self.now, is_read=self.today - self.now > timedelta(days=2))
        self.now += timedelta(**duration)

    def wait_until(self, **before_today: float) -> None:
        left = self.today - timedelta(**before_today) - self.now
        self.wait(seconds=max(0, left.total_seconds()))

    def say(self, author: User, text: str, room: str) -> Line:
        line = chat.new_line(author.pk, room, PostLine(id=ids.new_id(), text=text))
        assert line, "only a line with a known id is dropped"
        line.sent_at = self.now
        chat.store(line)
        return line

    def _sign_up(self, name: str) -> User:
        password = get_random_string(16)
        member = identity.sign_up(f"{name}-demo", password)
        member.joined_at = self.now
        member.save()
        profiles.edit(member, _ABOUT, None)
        self.passwords[member] = password
        return member
