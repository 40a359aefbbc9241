"""Clubs and classes for tests that are not about their forms."""

from accounts.models import Club, User


def make_club(leader, *members, **fields):
    club = Club.objects.create(**{"name": "Kółko"} | fields)
    club.memberships.create(user=leader, role="leader")
    for member in members:
        club.memberships.create(user=member)
    return club


def manage(client, club, action, **fields):
    """Posts one of the leaders' forms."""
    return client.post(f"/clubs/{club.pk}/manage/", {"action": action, **fields})


def make_class(teacher, *nicks, **fields):
    """Returns the class, and then a pupil for each nick."""
    club = make_club(teacher, **{"name": "Klasa 4b", "kind": "class"} | fields)
    pupils = [User.objects.create(nick=nick, classroom=club) for nick in nicks]
    for pupil in pupils:
        club.memberships.create(user=pupil)
    return club, *pupils


def told(user):
    """The user's notifications that still hold, as sentences."""
    return [str(each) for each in user.notifications.order_by("pk").current()]
