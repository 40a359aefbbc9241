import pytest

from accounts.models import User
from runtime.id_lists import among


@pytest.mark.django_db
@pytest.mark.parametrize("absent", [0, 40_000])
def test_a_list_of_any_length_finds_just_its_ids(absent):
    first, _, third = (User.objects.create(nick=nick).pk for nick in ("ala", "ola", "ela"))
    ids = {first, third, *range(2**40, 2**40 + absent)}
    assert set(User.objects.filter(pk__in=among(ids)).values_list("pk", flat=True)) == {
        first,
        third,
    }
    assert not User.objects.filter(pk__in=among(ids - {first, third})).exists()
