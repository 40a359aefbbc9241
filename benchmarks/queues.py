"""Mail, pushes and reviews beside each other, on a real server with stand-ins on loopback."""

import asyncio
import multiprocessing
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.common import report, time_call
from benchmarks.players import percentile, play_all, replays
from benchmarks.records import long_territory_games
from benchmarks.servers import measure_cpu_seconds, run_on_each_database, scratch_server
from tests.support.clients import Person
from tests.support.push_service import PushService
from tests.support.smtp import SmtpServer
from tests.support.waiting import TIMEOUT_SECONDS, eventually

READERS = 500
PUSHES = 20_000
"""At least this many wait during every measurement."""
SPARE_PUSHES = 9000
PUSH_SECONDS = 0.1
DIGESTS = 5000
LETTER_SECONDS = 0.05
SILENCED_DIGESTS = 20
RESETS = 40
REVIEWS = 3
GAMES = 10
MEASURED_SECONDS = 5

_ADDRESS = "forgetful@example.org"
_RECORD = "(;GM[40]SZ[9];B[ed];W[ee];B[de];W[aa];B[fe];W[ai];B[ef];W[ia];B[cc];W[gg])"
_NO_LIMITS = {f"KROPKI_RATE_{name}": "100000 per minute" for name in ("MAILS", "PASSWORD_RESETS")}

_service: Any = None
"""In the push service's own process, where it takes no time from the clients."""


def pushes(database: str) -> bool:
    with (
        _push_service() as (environment, subscriptions, count_received),
        SmtpServer() as smtp,
        scratch_server(EMAIL_URL=smtp.url, **environment, **_NO_LIMITS) as server,
    ):
        readers = _subscribe(subscriptions)
        serial_rate = _pushes_a_second_one_at_a_time(readers[0], environment)
        quiet_reset = _reset_seconds(server, smtp)
        quiet, quiet_load = asyncio.run(_move_seconds(server))
        is_cheap, early = _queue_pushes(database, readers), count_received()
        eventually(lambda: count_received() > early + READERS)

        began, before = time.perf_counter(), count_received()
        busy_reset = _reset_seconds(server, smtp)
        busy, load = asyncio.run(_move_seconds(server))
        rate = (count_received() - before) / (time.perf_counter() - began)
        assert _count_waiting() >= PUSHES, "The flood ended too soon"
    are_met = [
        is_cheap,
        _report_times(f"{database}: a reset behind {PUSHES:,} pushes", busy_reset, quiet_reset),
        report(
            f"{database}: pushes a second, against one at a time",
            rate / serial_rate,
            None,
            f"{rate:.0f} and {serial_rate:.1f}",
            minimum=20,
        ),
        _report_times(f"{database}: the median move beside them", median(busy), median(quiet)),
    ]
    slow, usual = percentile(busy, 0.95) * 1e3, percentile(quiet, 0.95) * 1e3
    print(f"  Its 95th percentile: {slow:.1f} and {usual:.1f} ms.")
    print(f"  The server used {load:.0%} and {quiet_load:.0%} of a core.")
    return all(are_met)


def digests(database: str) -> bool:
    with SmtpServer() as smtp, scratch_server(EMAIL_URL=smtp.url, **_NO_LIMITS) as server:
        smtp.delay_seconds = LETTER_SECONDS
        quiet_reset = _reset_seconds(server, smtp)
        _queue_digests(DIGESTS)
        eventually(lambda: smtp.letters)
        began, before = time.perf_counter(), len(smtp.letters)
        busy_reset = _reset_seconds(server, smtp)
        rate = (len(smtp.letters) - before) / (time.perf_counter() - began)
        assert _count_waiting(), "The digests ended too soon"
    are_met = [
        _report_times(f"{database}: a reset behind {DIGESTS:,} digests", busy_reset, quiet_reset),
        report(
            f"{database}: digests a second, against the most that one connection could take",
            rate * LETTER_SECONDS,
            None,
            f"{rate:.0f} and {1 / LETTER_SECONDS:.0f}, so all in {DIGESTS / rate:.0f} s",
            minimum=2,
        ),
    ]
    return all(are_met)


def silent_mail(database: str) -> bool:
    with SmtpServer() as smtp, scratch_server(EMAIL_URL=smtp.url) as server:
        reader = Person.guest(server)
        game_url = reader.post("/games/import/", text=_RECORD).headers["location"]
        # The first one also loads the computer.
        _, *quiet = (_review_seconds(reader, game_url) for _ in range(1 + REVIEWS))
        smtp.is_answering.clear()
        _queue_digests(SILENCED_DIGESTS)
        eventually(smtp.is_holding.is_set)
        busy = [_review_seconds(reader, game_url) for _ in range(REVIEWS)]
        assert not smtp.letters
    measure = f"{database}: a review beside a silent mail server"
    return _report_times(measure, median(busy), median(quiet))


def _report_times(measure: str, busy: float, quiet: float) -> bool:
    details = f"{busy * 1e3:.1f} and {quiet * 1e3:.1f} ms"
    return report(f"{measure}, against quiet", busy / quiet, 2, details)


def _reset_seconds(server: Any, smtp: Any) -> float:
    """The median time from the form's post until the mail server has the letter."""
    from accounts.models import User

    User.objects.get_or_create(nick="Forgetful", email=_ADDRESS)
    person, random, times = Person(server), Random(0), []
    person.http.get("/")
    for _ in range(RESETS):
        # At odd moments, so that they do not fall into step with the batches.
        time.sleep(random.uniform(0, 0.2))
        seen, began = len(smtp.letters), time.perf_counter()
        assert person.post("/accounts/password/forgotten/", email=_ADDRESS).is_redirect
        while not (found := [each for each in smtp.letters[seen:] if each["To"] == _ADDRESS]):
            assert time.perf_counter() < began + TIMEOUT_SECONDS, "No letter came"
            time.sleep(0.001)
        times.append(time.perf_counter() - began)
        smtp.letters.remove(*found)
    return median(times)


async def _move_seconds(server: Any) -> tuple[list[float], float]:
    """Each move's time to the opponent, and the share of a core that the server used meanwhile."""
    async with replays(server, long_territory_games(), GAMES) as games:
        moves = play_all(games, MEASURED_SECONDS, interval=0.2)
        timings, [cpu_seconds] = await measure_cpu_seconds([server], moves)
    return timings.to_opponent, cpu_seconds / MEASURED_SECONDS


def _review_seconds(reader: Any, game_url: str) -> float:
    from studies.models import Review

    Review.objects.all().delete()
    began, token = time.perf_counter(), {"X-CSRFToken": reader.http.cookies["csrftoken"]}
    reader.http.post(f"{game_url}review/", json={}, headers=token).raise_for_status()
    while (review := Review.objects.get()).task_id:
        assert time.perf_counter() < began + 10 * TIMEOUT_SECONDS, "The review never ended"
        time.sleep(0.02)
    assert len(review.estimates) == review.positions
    return time.perf_counter() - began


def _count_waiting() -> int:
    from runtime import task_store

    return task_store.waiting().count()


def _members(count: int) -> list[Any]:
    from accounts.models import User

    return User.objects.bulk_create(
        User(nick=nick, nick_key=nick, nick_skeleton=nick, email=f"{nick}@example.org")
        for nick in (f"reader{number}" for number in range(count))
    )


def _drafts(members: Sequence[Any], page: object) -> list[Any]:
    from games.notifications import CHAT
    from notifications.services import Draft

    return [Draft(CHAT, each.pk, f"/games/{page}/", actor_id=members[0].pk) for each in members]


def _queue_digests(count: int) -> None:
    from django.utils import timezone

    from notifications import services, tasks
    from notifications.models import Notification, Subscriber

    members = _members(count)
    services.notify_many(_drafts(members, 0))
    Notification.objects.update(awaits_digest=True)
    Subscriber.objects.bulk_create(
        Subscriber(user=each, mail={"chat": True}, digest_due_at=timezone.now()) for each in members
    )
    tasks.queue_due_digests()


def _subscribe(subscriptions: Sequence[dict[str, Any]]) -> list[Any]:
    """Makes a member with a log-in for each browser."""
    from django.db import transaction
    from django.test import Client

    from notifications.models import PushSubscription

    members = _members(len(subscriptions))
    for member, subscription in zip(members, subscriptions, strict=True):
        with transaction.atomic():
            (client := Client()).force_login(member)
            PushSubscription.objects.create(
                user=member,
                session_key=client.cookies["sessionid"].value,
                endpoint=subscription["endpoint"],
                **subscription["keys"],
            )
    return members


def _queue_pushes(database: str, readers: Sequence[Any]) -> bool:
    """Tells all the readers of one page after another, as rounds would."""
    from django.db import transaction

    from notifications.services import notify_many

    @transaction.atomic
    def one_by_one() -> None:
        for draft in _drafts(readers, "first"):
            notify_many([draft])

    separately, together = time_call(one_by_one), []
    for page in range((PUSHES + SPARE_PUSHES) // len(readers)):
        together.append(time_call(partial(notify_many, _drafts(readers, page))))
        # The server's heartbeat needs SQLite's lock too.
        time.sleep(0.02)
    return report(
        f"{database}: telling {len(readers)} together, against one by one",
        median(together) / separately,
        0.2,
        f"{median(together) * 1e3:.0f} and {separately * 1e3:.0f} ms",
    )


def _pushes_a_second_one_at_a_time(reader: Any, environment: dict[str, str]) -> float:
    """With none of a queue's costs, so it is the best that a serial queue could do."""
    from django.conf import settings

    from notifications import push
    from notifications.models import Notification
    from runtime.http_client import Answer, post_all

    os.environ.update(environment)
    settings.PUSH_HOSTS = [environment["KROPKI_PUSH_HOSTS"]]
    notification = Notification(user=reader, kind="chat", url="/")
    post = push.compose(reader.push_subscriptions.get(), notification, push.site_key())

    def send() -> None:
        assert post
        [answer] = post_all([post], push.TIMEOUT_SECONDS)
        assert isinstance(answer, Answer), answer

    return 1 / median(time_call(send) for _ in range(10))


@contextmanager
def _push_service() -> Iterator[tuple[dict[str, str], list[dict[str, Any]], Callable[[], int]]]:
    """Gives the server's variables, the browsers' subscriptions, and a count of their messages."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        folder = Path(os.environ["KROPKI_DATA_DIR"])
        environment, subscriptions = process.submit(_start_service, folder, READERS).result()
        yield environment, subscriptions, lambda: process.submit(_count_received).result()


def _start_service(folder: Path, browsers: int) -> tuple[dict[str, str], list[dict[str, Any]]]:
    global _service
    _service = PushService(folder, PUSH_SECONDS).__enter__()
    return _service.environment, [_service.new_browser().subscription for _ in range(browsers)]


def _count_received() -> int:
    return sum(len(browser.messages) for browser in _service.browsers.values())


if __name__ == "__main__":
    run_on_each_database(pushes, digests, silent_mail)
