"""Studies for tests: `Board` through the services, and the rest on a real server."""

import json
import re

from accounts.models import User
from accounts.models.club import membership_changed
from kropki.sgf.record import read
from runtime import ids
from studies import exports, members, nodes, services
from studies.editing.operations import Batch
from studies.editing.service import apply_all
from studies.models import Chapter, Role, Study
from studies.rows import Content
from tests.support.clubs import make_class

_COLOURS = {"B": "blue", "W": "red"}


def content_of(nodes="", root="SZ[9]RU[MustSurr=0,MinArea=0,Stop=0]"):
    [record] = read(f"(;GM[40]{root}{nodes})")
    return Content.of(record.tree)


def step(text, key=None, parent=-1, **more):
    """A move such as "Baa", which is also its key unless it is given another."""
    move = {"kind": "move", "colour": _COLOURS[text[0]], "dot": text[1:]}
    return {"key": key or text, "parent": parent, **move, **more}


def line(moves):
    return [step(text, parent=at - 1) for at, text in enumerate(moves.split())]


def operation(kind, chapter, **fields):
    place = {} if kind == "hand-over" else {"chapter": chapter}
    return {"type": kind, "id": ids.new_id(), **place, **fields}


class Board:
    """One chapter of a stored study. A node that came from SGF has its index as its key."""

    def __init__(self, chapter):
        self.id, self.study_id, self.owner = chapter.pk, chapter.study_id, chapter.study.owner
        self.url = f"/studies/{self.study_id}/"

    @classmethod
    def new(cls, owner, nodes="", visibility=None, title="Lesson", **root):
        study = services.create(owner, title, content_of(nodes, **root))
        if visibility:
            services.describe(study, title, "", visibility)
        return cls(study.chapters.get())

    @property
    def study(self):
        return Study.objects.get(pk=self.study_id)

    @property
    def chapter(self):
        return Chapter.objects.get(pk=self.id)

    @property
    def rows(self):
        return {row.key: row for row in nodes.all_of(self.chapter)}

    @property
    def moves(self):
        """Its record after the root, with no clocks."""
        record = re.sub(r"[BW]L\[.*?\]", "", exports.record_of(self.chapter).decode().strip())
        return re.sub(r"^\(;(\w*\[.*?\])*", "", record[:-1])

    def file(self, kind):
        return f"/studies/{self.study_id}.{kind}?chapter={self.id}"

    def admit(self, user, role=Role.EDITOR):
        members.set_role(self.study, self.owner, user, role)

    def send(self, kind, by=None, **fields):
        """Returns "applied", or the reason for the refusal."""
        [outcome] = self.apply([operation(kind, self.id, **fields)], by)
        return outcome.get("reason", "applied")

    def do(self, kind, by=None, **fields):
        [outcome] = self.apply([operation(kind, self.id, **fields)], by)
        assert outcome["type"] == "applied", outcome
        return outcome

    def apply(self, operations, by=None):
        batch = Batch.model_validate_json(json.dumps({"user": 0, "operations": operations}))
        return apply_all(self.study, by or self.owner, batch.operations)


def new_study(owner, nodes="", editors=()):
    """Returns its address. `nodes` is SGF, and `editors` are nicks."""
    return owner.server.backstage(_create, owner.nick, nodes, editors)


def new_class_study(teacher_nick, pupil_nick, nodes=""):
    """Run it backstage. It makes a member the pupil of a new class."""
    teacher, pupil = (User.objects.get(nick=each) for each in (teacher_nick, pupil_nick))
    [club] = make_class(teacher)
    club.memberships.create(user=pupil)
    User.objects.filter(pk=pupil.pk).update(classroom=club)
    return services.create(teacher, "Lesson", content_of(nodes), club=club).get_absolute_url()


def leave_class(nick):
    pupil = User.objects.get(nick=nick)
    pupil.memberships.all().delete()
    membership_changed.send(type(pupil.classroom), club=pupil.classroom, user=pupil)


def record_of(person, link):
    return person.http.get(f"{link[:-1]}.sgf").text


def send(person, link, kind, chapter=None, **fields):
    """Posts one operation, by default to the study's first chapter, and returns its outcome."""
    body = {
        "user": person.server.backstage(id_of, person.nick),
        "operations": [operation(kind, chapter or link.split("/")[2], **fields)],
    }
    headers = {"X-CSRFToken": person.http.cookies["csrftoken"]}
    answer = person.http.post(f"{link}edits/", json=body, headers=headers)
    return answer.raise_for_status().json()["outcomes"][0]


def id_of(nick):
    return User.objects.get(nick=nick).pk


def _create(nick, nodes, editors):
    owner = User.objects.get(nick=nick)
    study = services.create(owner, "Lesson", content_of(nodes))
    for editor in User.objects.filter(nick__in=editors):
        members.set_role(study, owner, editor, Role.EDITOR)
    return study.get_absolute_url()
