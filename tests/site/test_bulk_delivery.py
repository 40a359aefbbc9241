"""Notifications for many people at once, and services that fail for some or all of them."""

import socket
from datetime import timedelta
from importlib import import_module
from itertools import count
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks_db.models import get_date_max

from accounts.models import Relationship, User
from accounts.services import mail
from games.notifications import CHAT
from notifications import services, tasks
from notifications.models import Notification, PushSubscription, Subscriber
from notifications.services import Draft, notify_many
from runtime import task_dispatcher, task_store
from tests.support.push_service import PushService
from tests.support.tasks import Leader, run_tasks

TOMORROW = timedelta(days=1)


@pytest.fixture
def push_services(tmp_path, settings, monkeypatch):
    with PushService(tmp_path) as one, PushService(tmp_path) as another:
        settings.PUSH_HOSTS = [one.host, another.host]
        for name, value in one.environment.items():
            monkeypatch.setenv(name, value)
        yield one, another


@pytest.fixture
def readers(client_of, smtp):
    """Makes members who want chat by mail, each with a browser at the service if one is given."""
    numbers = count()

    def make(how_many, service=None):
        made = []
        for _ in range(how_many):
            nick = f"Reader{next(numbers)}"
            made.append(user := User.objects.create(nick=nick, email=f"{nick.lower()}@example.org"))
            Subscriber.objects.create(user=user, mail={"chat": True})
            if service:
                user.browser = service.new_browser()
                client_of(user).post("/inbox/push/", user.browser.subscription, "application/json")
        return made

    return make


@pytest.fixture
def leader(monkeypatch):
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(task_dispatcher, "monotonic", lambda: clock.seconds)

    class Patient(Leader):
        def work_for(self, seconds):
            """No task waits for its time meanwhile, except for a retry."""
            task_store.waiting().filter(finished_at=None).update(run_after=F("enqueued_at"))
            for _ in range(4 * seconds):
                self.drain()
                clock.seconds += 0.25

    return Patient("own")


def tell(users, url="/games/a/", **fields):
    notify_many(Draft(CHAT, each.pk, url, **fields) for each in users)


def queries_of(work, *args):
    with CaptureQueriesContext(connection) as queries:
        work(*args)
    return len(queries)


def test_telling_and_pushing_to_many_takes_no_more_queries_than_to_one(readers, push_services):
    tell(readers(1, push_services[0]))
    run_tasks()
    one, many = readers(1, push_services[0]), readers(8, push_services[0])
    costs = [(queries_of(tell, some), queries_of(run_tasks)) for some in (one, many)]
    assert costs[0] == costs[1]
    assert [len(each.browser.messages) for each in many] == [1] * 8
    assert not Subscriber.objects.filter(digest_due_at=None).exists()


def test_each_of_many_drafts_is_judged_as_if_it_came_alone(readers, member, monkeypatch):
    monkeypatch.setattr(services, "_STORED_AT_ONCE", 3)
    unread, read, blocking, new = everybody = readers(4)
    tell([unread, read], actor_id=member.pk, key=1)
    first = {each.user_id: each.pk for each in Notification.objects.all()}
    services.mark_read(read)
    Relationship.objects.create(owner=blocking, other=member, kind=Relationship.Kind.BLOCKS)
    tell([*everybody, new], actor_id=member.pk, key=2)
    assert {
        each.user: (each.pk in first.values(), each.key, each.is_read)
        for each in Notification.objects.all()
    } == {unread: (True, "2", False), read: (False, "2", False), new: (False, "2", False)}


def test_pushes_share_connections_and_a_signature(readers, push_services):
    [reader] = readers(1, service := push_services[0])
    signatures = set()
    for url in "/games/a/", "/games/b/", "/games/c/":
        tell([reader], url)
        run_tasks()
        signatures.add(reader.browser.headers["Authorization"])
    # The hour may turn meanwhile.
    assert (reader.browser.requests, len(service.clients), len(signatures) < 3) == (3, 1, True)


def test_a_push_service_that_fails_is_only_probed_and_holds_up_no_other(
    readers, push_services, leader
):
    failing, working = readers(5, push_services[0]), readers(2, push_services[1])
    for each in failing:
        each.browser.status = 503
    tell(failing + working)
    leader.work_for(1)
    # These have nothing to send, which must not pass for the service's recovery.
    tell(failing, "/games/read/")
    Notification.objects.filter(url="/games/read/").update(is_read=True)
    tell(failing + working, "/games/b/")
    leader.work_for(4)
    assert [len(each.browser.messages) for each in working] == [2, 2]
    assert sum(each.browser.requests for each in failing) == 5 + 2
    for each in failing:
        each.browser.status = 201
    leader.work_for(4)
    assert [len(each.browser.messages) for each in failing] == [2] * 5


def test_made_up_hosts_do_not_back_their_push_service_off(
    readers, push_services, leader, settings, monkeypatch
):
    looked_up = []

    def find_nothing(host, *_, **__):
        looked_up.append(host)
        raise socket.gaierror

    strangers = readers(5, push_services[0])
    for each in PushSubscription.objects.all():
        each.endpoint = f"https://made-up.push.invalid/{each.pk}"
        each.save()
    settings.PUSH_HOSTS = [".push.invalid"]
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(socket, "getaddrinfo", find_nothing)
    tell(strangers)
    leader.work_for(1)
    assert set(looked_up) == {"made-up.push.invalid"}
    assert not leader.lane("push:push.invalid").breaker.is_open


def queue_digests(users):
    tell(users)
    tasks.queue_due_digests(timezone.now() + TOMORROW)


def test_a_reset_goes_first_and_digests_share_a_connection_past_bad_recipients(
    readers, smtp, leader
):
    everybody = readers(9)
    smtp.unknown_addresses = {everybody[0].email}
    smtp.full_addresses = {each.email for each in everybody[1:5]}
    queue_digests(everybody)
    mail.queue_password_reset(everybody[-1], "http://localhost")
    leader.work_for(1)
    assert ["password" in each["Subject"] for each in smtp.letters] == [True] + [False] * 4
    assert (len(smtp.clients), task_store.waiting().count()) == (2, 4)


def test_a_mail_server_that_fails_is_only_probed_until_it_is_back(readers, smtp, leader):
    smtp.refuses = True
    queue_digests(readers(12))
    leader.work_for(5)
    # Three letters to back it off, and the probes after one and three seconds.
    assert len(smtp.greetings) == 3 + 2
    smtp.refuses = False
    task_store.waiting().update(run_after=F("enqueued_at"))
    leader.work_for(4)
    assert len(smtp.letters) == 12


def test_digests_that_find_no_room_stay_due(readers, smtp, monkeypatch):
    monkeypatch.setattr(tasks, "MAX_WAITING_LETTERS", 3)
    monkeypatch.setattr(tasks, "_DIGESTS_AT_ONCE", 2)
    queue_digests(readers(5))
    run_tasks()
    assert len(smtp.letters) == 3
    tasks.queue_due_digests(timezone.now() + TOMORROW)
    run_tasks()
    assert len({each["To"] for each in smtp.letters}) == len(smtp.letters) == 5


def test_what_earlier_releases_left_waiting_runs_on_its_queue(readers, push_services, smtp, leader):
    [reader] = readers(1, push_services[0])
    queue_digests([reader])
    mail.queue_password_reset(reader, "http://localhost")
    task_store.waiting().update(queue_name="default", run_after=get_date_max())
    import_module("notifications.migrations.0003_queues").move_waiting_tasks(apps, None)
    lanes = task_store.waiting().values_list("queue_name", flat=True)
    assert sorted(lanes) == ["mail", "mail", "push"]
    leader.drain()
    assert (len(smtp.letters), len(reader.browser.messages)) == (2, 1)


def test_the_inbox_judges_no_more_than_fills_it(member, django_assert_num_queries):
    notify_many(Draft(CHAT, member.pk, f"/games/{number}/") for number in range(9))
    Notification.objects.filter(url="/games/1/").update(kind="forgotten")
    with django_assert_num_queries(3):
        found = member.notifications.order_by("url").first_current(2)
    assert [each.page_id for each in found] == ["0", "2"]
