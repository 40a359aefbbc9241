from accounts.models import Relationship, User


def set_relationship(owner: User, other: User, kind: Relationship.Kind | None) -> None:
    """Makes `owner` follow or block `other`, or with a `kind` of None, do neither."""
    if kind is None or owner == other:
        owner.relationships.filter(other=other).delete()
    else:
        owner.relationships.update_or_create(other=other, defaults={"kind": kind})
