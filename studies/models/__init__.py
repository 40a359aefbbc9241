from studies.models.chapter import Chapter, Node
from studies.models.review import Review, StoredEstimate
from studies.models.study import Edit, Member, Role, Study, Visibility

__all__ = [
    "Chapter",
    "Edit",
    "Member",
    "Node",
    "Review",
    "Role",
    "StoredEstimate",
    "Study",
    "Visibility",
]
