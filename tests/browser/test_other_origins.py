"""A browser tells a script nothing of an answer that lacks the CORS headers."""

# The token needs a preflight.
_CALL = """async ([url, method]) => {
  const answer = await fetch(url, { method, headers: { Authorization: "Bearer kropki_none" } });
  const { type, reason } = await answer.json();
  return [answer.status, type, reason];
}"""


def test_a_script_of_another_origin_can_read_a_refusal(server, visit, tmp_path):
    page, elsewhere = visit().page, tmp_path / "elsewhere.html"
    elsewhere.write_text("<title>Another origin</title>")
    page.goto(elsewhere.as_uri())
    answer = page.evaluate(_CALL, [f"{server.url}/api/games", "DELETE"])
    assert answer == [405, "refused", "wrong-method"]
