"""Making pupils' accounts, and giving them new cards.

No password is stored, so a form that is resent could not be answered from the database. Instead the
cards are derived from the form's own random id, which only the teacher's browser has.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts import links, rate_limits
from accounts.models import Club, User
from accounts.models.token import digest_of
from accounts.services import identity, tokens
from clubs.pupils import credentials, limits, roster
from clubs.pupils.models import Batch, Pupil
from clubs.services.locking import lock_as_leader
from runtime.errors import Refusal

T = TypeVar("T")


class Card(NamedTuple):
    real_name: str
    nick: str
    password: str
    secret: str


class _Hashes(NamedTuple):
    password: str
    card: str


@dataclass(frozen=True)
class CardOrder:
    """One form of a teacher's that asks for cards. However often it comes, it acts once."""

    teacher: User
    club: Club
    seed: str
    language: str

    @property
    def key(self) -> UUID:
        return UUID(bytes=salted_hmac("batch", self.seed, algorithm="sha256").digest()[:16])

    def is_done(self) -> bool:
        return Batch.objects.filter(creation_key=self.key).exists()

    def record(self, kind: Batch.Kind, size: int) -> None:
        Batch.objects.create(teacher=self.teacher, kind=kind, size=size, creation_key=self.key)

    def cards(self) -> list[Card]:
        """Those that it made, unless they have been replaced or their pupils have left."""
        size = Batch.objects.get(creation_key=self.key).size
        derived = {digest_of(each.secret): each for each in self.credentials(size)}
        holders = Pupil.objects.filter(card_digest__in=derived, user__classroom=self.club)
        found = {each.card_digest: each for each in holders.select_related("user")}
        return [
            Card(found[digest].real_name, found[digest].user.nick, *each)
            for digest, each in derived.items()
            if digest in found
        ]

    def credentials(self, count: int) -> list[credentials.Credentials]:
        return [credentials.derive(self.seed, index, self.language) for index in range(count)]


def add_pupils(order: CardOrder, names: Sequence[str], time_zone: str, address: str) -> None:
    """Makes an account for every name, or raises `Refusal` and makes none."""

    def check() -> None:
        limits.check_standing(order.teacher)
        limits.check_room(order.club, len(names))
        limits.check_sign_ups(address, len(names))

    def create(password_hash: str, nick: str) -> User:
        pupil = User(nick=nick, password=password_hash, classroom=order.club)
        pupil.language, pupil.time_zone = order.language, time_zone
        return identity.save_with_new_nick(pupil)

    def store(all_hashes: list[_Hashes]) -> None:
        for name, hashes in zip(names, all_hashes, strict=True):
            rate_limits.hit("sign_ups", address)
            pupil = _with_free_nick(order, name, partial(create, hashes.password))
            Pupil.objects.create(user=pupil, real_name=name, card_digest=hashes.card)
            roster.begin_membership(pupil, order.club)

    _carry_out(order, Batch.Kind.ACCOUNTS, len(names), store, check)


def replace_cards(order: CardOrder, pupil_ids: Sequence[int], *, new_nicks: bool = False) -> None:
    """Ends the pupils' passwords, QR codes, log-ins and sockets. Raises `Refusal`."""

    def store(all_hashes: list[_Hashes]) -> None:
        # Read again, since one may have been released while the hashes were made.
        pupils = order.club.pupils.in_bulk(pupil_ids)
        for pk, hashes in zip(pupil_ids, all_hashes, strict=True):
            if pk in pupils:
                replace(pupils[pk], hashes)

    def replace(pupil: User, hashes: _Hashes) -> None:
        row, _ = Pupil.objects.update_or_create(user=pupil, defaults={"card_digest": hashes.card})
        pupil.password = hashes.password
        store_password(pupil)
        if new_nicks:
            _with_free_nick(order, row.real_name, partial(identity.rename, pupil))
            # The new card has the new nick, so nobody needs the old one to log in.
            pupil.former_nicks.all().delete()

    _carry_out(order, Batch.Kind.CARDS, len(pupil_ids), store)


def store_password(pupil: User) -> None:
    """Like `identity.set_password`, for a hash that was made before the class was locked."""
    pupil.save(update_fields=["password"])
    links.revoke(pupil)
    tokens.revoke(pupil)
    identity.close_sockets(pupil.pk)


def holder_of(secret: str) -> User | None:
    """The pupil whose QR code holds this."""
    return User.objects.pupils().filter(pupil__card_digest=digest_of(secret)).first()


def _carry_out(
    order: CardOrder,
    kind: Batch.Kind,
    count: int,
    store: Callable[[list[_Hashes]], None],
    check: Callable[[], None] = lambda: None,
) -> None:
    check_daily = partial(limits.check_daily, order.teacher, kind, count)
    if order.is_done():
        return
    try:
        check()
        check_daily()
    except Refusal:
        # The first of two presses may have just taken the last places.
        if order.is_done():
            return
        raise
    # Hashing takes seconds, so it comes before the transaction. Only the first can be refused.
    hashes = [
        _Hashes(make_password(each.password), digest_of(each.secret))
        for each in order.credentials(count)
    ]
    with transaction.atomic():
        # The teacher too, whose forms for two classes share one allowance.
        User.objects.lock(order.teacher.pk)
        lock_as_leader(order.club.pk, order.teacher)
        if not order.is_done():
            check()
            check_daily()
            order.record(kind, count)
            store(hashes)


def _with_free_nick(order: CardOrder, real_name: str, save: Callable[[str], T]) -> T:
    others = list(order.club.pupils.values_list("nick", flat=True))
    while True:
        with suppress(identity.NickTaken):
            return save(credentials.random_nick(order.language, real_name, others))
