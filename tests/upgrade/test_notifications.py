"""Stored subscriptions, which knew nothing of their log-ins, and warnings that were forgotten."""

import pytest
from django.db import connection
from django_tasks_db.models import DBTaskResult

from accounts.tasks import send_security_alert
from games.models import Game
from notifications.models import PushSubscription
from notifications.subscriptions import logged_in
from tests.upgrade import release
from tests.upgrade.conftest import released_site
from tests.upgrade.test_version_2 import stop_the_clock


def warnings():
    return dict(Game.objects.by_correspondence().values_list("pk", "warn_at"))


def upgrade_with_faults():
    """Returns the warnings as they were due before they were forgotten."""
    due = warnings()
    Game.objects.update(warn_at=None)
    with connection.cursor() as cursor:
        cursor.execute("""
            INSERT INTO notifications_pushsubscription (endpoint, p256dh, auth, renewed_at, user_id)
            SELECT 'logged out', p256dh, auth, renewed_at, user_id
            FROM notifications_pushsubscription
        """)
    alert = send_security_alert.enqueue(user_id=1, address="", template="changed", language="pl")
    DBTaskResult.objects.filter(pk=alert.id).update(task_path="accounts.tasks.send_notice")
    stop_the_clock()
    release.migrate()
    return due


def subscriptions():
    stored = PushSubscription.objects.all()
    return [each.endpoint for each in stored], len(logged_in(stored))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with released_site(tmp_path_factory.mktemp("notifications"), "sqlite", 2) as site:
        site.warnings = site.backstage(upgrade_with_faults)
        yield site


def test_only_a_subscription_whose_log_in_is_found_goes_on(site):
    assert site.backstage(subscriptions) == (["https://push.kropki.example/send/sample"], 1)


def test_a_warning_whose_time_is_still_to_come_is_due_again(site):
    assert site.backstage(warnings) == site.warnings != {}


def waiting_tasks():
    return [each.task.name for each in DBTaskResult.objects.all()]


def test_a_letter_that_waited_under_its_task_s_former_name_still_waits(site):
    assert "send_security_alert" in site.backstage(waiting_tasks)
