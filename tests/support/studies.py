"""Studies on a real server."""

from accounts.models import User
from kropki.sgf.record import read
from studies import members, services
from studies.models import Role
from studies.rows import Content


def content_of(nodes="", root="SZ[9]RU[MustSurr=0,MinArea=0,Stop=0]"):
    [record] = read(f"(;GM[40]{root}{nodes})")
    return Content.of(record.tree)


def new_study(owner, nodes="", editors=()):
    """Returns its address. `nodes` is SGF, and `editors` are nicks."""
    return owner.server.backstage(_create, owner.nick, nodes, editors)


def record_of(person, link):
    return person.http.get(f"{link[:-1]}.sgf").text


def _create(nick, nodes, editors):
    owner = User.objects.get(nick=nick)
    study = services.create(owner, "Lesson", content_of(nodes))
    for editor in User.objects.filter(nick__in=editors):
        members.set_role(study, owner, editor, Role.EDITOR)
    return study.get_absolute_url()
