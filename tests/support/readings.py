"""What a growing site must not slow: every address that reads, and the periodic jobs."""

from functools import partial

from accounts import rate_limits
from kropki_site import jobs
from runtime import database
from tests.support.access_table import API, PAGES

# The first writes, and the second is all that a person has ever done.
_LEFT_OUT = "GET {confirmation}", "GET /accounts/data.zip"
_WITH_MORE_TO_READ = (
    "/players/rival/",
    "/players/anna7/",
    "/players/?q=a",
    "/players/?q=anna70",
    "/players/?q=nobody",
    "/api/players/rival",
    "/games/?player=",
    "/games/?player=ann",
    "/games/?player=rival",
    "/games/?player=player&opponent=rival",
    "/games/?player=player&opponent=anna7",
    "/games/?player=player&result=won",
    "/games/?player=player&variant=old-standard",
    "/games/?player=player&size=52x52",
    "/games/?player=computer",
    "/games/?player=master+7",
    "/games/?size=52x52",
    "/games/names/?q=a",
    "/games/names/?q=mas",
    "/invitations/new/",
    "/invitations/new/?opponent=rival",
    "/computer/",
    "/puzzles/?practice=missed",
    "/studies/library/?after=1750000000000_AAAAAAAAAAAA",
    "/studies/library/?q=nothing",
    "/admin/accounts/user/?q=anna70",
    "/admin/accounts/user/?is_banned__exact=1",
    "/admin/accounts/user/{rival}/change/",
    "/admin/players/report/?q=anna70",
    "/admin/players/sanction/?q=anna70",
)
_ROLES = {"visitor": "visitor", "player": "read token", "staff": "staff token"}


def readings(world, roles=tuple(_ROLES)):
    """Maps a name to a function that makes one request, or runs one job."""
    rows = [row for row in PAGES | API if row.startswith("GET ") and row not in _LEFT_OUT]
    found = {}
    for address in (*(row.removeprefix("GET ") for row in rows), *_WITH_MORE_TO_READ):
        for role in ["staff"] if address.startswith("/admin/") else roles:
            client = world.client(_ROLES[role] if address.startswith("/api/") else role)
            found[f"{address} as {role}"] = partial(_get, client, address.format(**world.places))
    for job in jobs.JOBS:
        if getattr(job.run, "func", None) is database.run_in_own_thread:
            [work] = job.run.args
            found[f"the job {work.__name__}"] = work
    return found


def _get(client, path):
    """Returns the status. Of a download, which has a part for each game, it reads the first."""
    rate_limits.forget_tries()
    response = client.get(path, headers={"Host": "localhost"})
    if response.streaming:
        parts = iter(response)
        next(parts, None)
    return response.status_code
