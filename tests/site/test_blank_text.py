"""Text in which a reader would see nothing counts as no text."""

import pytest

from chat.models import Line
from players.models import Profile, Report
from tests.support.chat import post_line
from tests.support.matches import refused


@pytest.mark.parametrize(
    "text",
    [
        *"\u200b\u00ad\u3164\u115f\uffa0\u2060\ufeff\u034f\u180e\ufe0f\u2800\U000e0041",
        " \u200d\u00a0\u200e\n\u3000",
    ],
    ids=ascii,
)
def test_a_chat_line_with_nothing_visible_is_empty(member, text):
    with refused("chat-empty"):
        post_line(member.pk, "lobby", text)


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d👩\u200d👧",
        "❤\ufe0f",
        "1\ufe0f\u20e3",
        "🇵🇱",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "می\u200cروم",
        ".",
    ],
    ids=ascii,
)
def test_invisible_characters_stay_in_a_line_that_shows_something(member, text):
    post_line(member.pk, "lobby", text)
    assert Line.objects.get().text == text


def test_blank_words_in_a_profile_or_a_report_are_not_stored(client_of, member, other):
    blank = "\u3164\r\n" * 500
    client_of(member).post("/accounts/profile/", {"words": blank})
    client_of(member).post("/players/Bartek/report/", {"reason": "other", "note": blank})
    assert (Profile.objects.get().words, Report.objects.get().note) == ("", "")
