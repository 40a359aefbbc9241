"""Durable tasks that hand letters to the mail server.

Each writes its letter when it runs. So no link waits in the queue, and a letter whose request has
been revoked meanwhile, or whose account is gone, is dropped.
"""

from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_tasks import TaskContext, task

from accounts import links, locales
from accounts.models import SiteSettings, User
from accounts.smtp import MAIL_QUEUE, deliver
from runtime.task_queue import URGENT

# By the name of the letter's template.
_SUBJECTS = {
    "confirm": _("Confirm your address for %(site_name)s"),
    "reset": _("A new password for %(site_name)s"),
    "change_asked": _("A request to change your address for %(site_name)s"),
    "changed": _("Your address for %(site_name)s has been changed"),
    "removed": _("Your address for %(site_name)s has been removed"),
}


@task(queue_name=MAIL_QUEUE.name, priority=URGENT, takes_context=True)
def send_confirmation(context: TaskContext, *, user_id: int, site_url: str, language: str) -> None:
    """Sends the link for a member's unconfirmed address, unless a newer task has replaced this."""
    waiting = User.objects.filter(pk=user_id, confirmation_task_id=context.task_result.id)
    if member := waiting.exclude(unconfirmed_email="").first():
        link = site_url + links.confirmation_path(member)
        _send("confirm", member, member.unconfirmed_email, language, link)
        waiting.update(confirmation_sent_at=timezone.now())


@task(queue_name=MAIL_QUEUE.name, priority=URGENT)
def send_password_reset(*, user_id: int, fingerprint: str, site_url: str, language: str) -> None:
    """Sends a reset link, unless a link made at the time of the request would be dead by now."""
    member = User.objects.filter(pk=user_id, is_banned=False).first()
    if member and links.reset_tokens.fingerprint(member) == fingerprint:
        _send("reset", member, member.email, language, site_url + links.reset_path(member))


@task(queue_name=MAIL_QUEUE.name, priority=URGENT)
def send_security_alert(*, user_id: int, address: str, template: str, language: str) -> None:
    """Tells an address of a change to the account, which may no longer have that address."""
    if member := User.objects.find(user_id):
        _send(template, member, address, language)


def _send(template: str, member: User, address: str, language: str, link: str = "") -> None:
    context = {"site_name": str(SiteSettings.current()), "nick": member.nick, "link": link}
    with locales.writing_to(member, language):
        subject = _SUBJECTS[template] % context
        body = render_to_string(f"mail/{template}.txt", context)
    deliver(EmailMessage(subject, body, to=[address]))
