"""The queues of real servers: their metrics, and a change of leader."""

from django.utils import timezone

from accounts.models import User
from accounts.services import mail
from games.notifications import CHAT
from notifications import services
from runtime import task_runner, task_store
from tests.support import users
from tests.support.patience import be_patient
from tests.support.push_service import PushService
from tests.support.server import METRICS, Server, services_for
from tests.support.smtp import SmtpServer
from tests.support.waiting import eventually


def hurry():
    be_patient()
    task_runner.SURVEY_SECONDS = 0.1


def queue_resets(count):
    for number in range(count):
        member = User.objects.create(nick=f"Ola{number}", email=f"ola{number}@example.org")
        mail.queue_password_reset(member, "http://localhost")


def push_now(nick):
    services.notify(CHAT, User.objects.get(nick=nick).pk, "/games/a/")
    task_store.waiting().filter(queue_name__startswith="push").update(run_after=timezone.now())


def workers_at_work():
    return {each.worker_ids[-1] for each in task_store.running()}


def test_a_mail_server_that_fails_shows_in_the_metrics_and_stops_no_push(tmp_path):
    with (
        SmtpServer() as smtp,
        PushService(tmp_path) as service,
        Server(
            tmp_path, prepare=hurry, EMAIL_URL=smtp.url, **METRICS, **service.environment
        ) as server,
    ):

        def of_mail(name, labels=""):
            return server.metric(f'kropki_{name}{{{labels}queue="mail"}}')

        reader, browser = users.new_member(server), service.new_browser()
        token = {"X-CSRFToken": reader.http.cookies["csrftoken"]}
        assert reader.http.post("/inbox/push/", json=browser.subscription, headers=token).is_success
        smtp.refuses = True
        smtp.is_answering.clear()
        server.backstage(queue_resets, 3)
        eventually(smtp.is_holding.is_set)
        server.backstage(push_now, reader.nick)
        eventually(lambda: browser.messages)
        assert of_mail("tasks_in_flight") > 0

        smtp.is_answering.set()
        eventually(lambda: of_mail("queue_backed_off") and of_mail("tasks_waiting"))
        assert of_mail("tasks_total", 'outcome="failed",') >= 3
        smtp.refuses = False
        eventually(lambda: smtp.letters and not of_mail("queue_backed_off"))


def test_a_new_leader_sends_the_letter_that_the_last_one_died_with(tmp_path):
    with services_for("postgresql-and-redis") as shared, SmtpServer() as smtp:
        settings = {"prepare": hurry, "EMAIL_URL": smtp.url, **METRICS, **shared}
        with Server(tmp_path, **settings) as first:
            smtp.is_answering.clear()
            first.backstage(queue_resets, 1)
            eventually(smtp.is_holding.is_set)
            with Server(tmp_path, **settings) as second:
                first.kill()
                smtp.is_answering.set()
                assert "password" in smtp.letter_for("ola0@example.org")
                eventually(lambda: not second.backstage(workers_at_work))
