from accounts.models import Tie, User


def set_tie(owner: User, other: User, kind: Tie.Kind | None) -> None:
    if kind is None or owner == other:
        owner.ties.filter(other=other).delete()
    else:
        owner.ties.update_or_create(other=other, defaults={"kind": kind})
