import re

import pytest

ADDRESS = "/accounts/preferences/"


def in_use(client):
    return dict(re.findall(r'data-(\w+)="([^"]*)"', client.get("/").text.split("<head>")[0]))


def test_a_post_changes_only_what_it_names(client_of, member):
    before = in_use(client_of(member))
    changes = {"dots": "hollow", "volume": "0", "sound": "bell", "low_time_seconds": "30"}
    client_of(member).post(ADDRESS, changes)
    client_of(member).post(ADDRESS, {"theme": "dark"})
    assert in_use(client_of(member)) == before | changes | {"theme": "dark"}


@pytest.mark.parametrize(
    "fields",
    [
        {"blue_ink": '#12345"'},
        {"blue_ink": "red; --x: y"},
        {"volume": "101"},
        {"low_time_seconds": "0"},
        {"dot_size": "huge"},
        {"palette": "custom", "blue_ink": "#102030", "red_ink": "#152535"},
    ],
)
def test_a_bad_value_is_refused_and_nothing_is_saved(client, fields):
    before = in_use(client)
    assert "errorlist" in client.post(ADDRESS, {"theme": "dark", **fields}).text
    assert in_use(client) == before


def test_one_ink_will_do_where_the_shapes_differ(client):
    pencil = {"palette": "custom", "blue_ink": "#333333", "red_ink": "#333333", "dots": "mixed"}
    client.post(ADDRESS, pencil)
    assert pencil.items() <= in_use(client).items()
