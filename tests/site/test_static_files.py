"""Static files, as the ASGI application in front of Django serves them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured

from kropki_site.static_files import with_static_files

SCRIPT = "export const dots = 1;\n" * 50


@pytest.fixture(autouse=True)
def script(settings, tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/a.js").write_text(SCRIPT)
    (tmp_path / "source/a.png").write_text(SCRIPT)
    settings.DATA_DIR, settings.STATIC_URL = tmp_path, "/static/one/"
    settings.STATICFILES_DIRS = [tmp_path / "source"]
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    return tmp_path / "source/a.js"


def get(application, path, **options):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(application), base_url="http://test")
    return asyncio.run(client.get(path, **options))


def test_text_is_compressed_and_cached_for_good_with_no_needless_header():
    application = with_static_files(None)
    response = get(application, "/static/one/a.js")
    assert response.text == SCRIPT
    assert int(response.headers.pop("content-length")) < len(SCRIPT) / 5
    assert dict(response.headers) == {
        "cache-control": "max-age=31536000, immutable",
        "content-encoding": "br",
        "content-type": "text/javascript",
        "vary": "Accept-Encoding",
        "x-content-type-options": "nosniff",
    }
    assert "content-encoding" not in get(application, "/static/one/a.png").headers
    # Browsers offer Brotli only over HTTPS.
    response = get(application, "/static/one/a.js", headers={"Accept-Encoding": "gzip"})
    assert (response.text, response.headers["content-encoding"]) == (SCRIPT, "gzip")


def test_a_crowd_s_files_are_sent_one_at_a_time_and_without_threads(monkeypatch):
    monkeypatch.delattr("servestatic.responders.AsyncFile")
    transport, steps = httpx.ASGITransport(with_static_files(None)), []
    client = httpx.AsyncClient(transport=transport, base_url="http://test")

    async def fetch():
        steps.append((await client.get("/static/one/a.js")).text == SCRIPT)

    async def crowd():
        files = asyncio.gather(*(fetch() for _ in range(3)))
        while not files.done():
            steps.append("pass")
            await asyncio.sleep(0)

    asyncio.run(crowd())
    assert steps.count(True) == 3
    assert (True, True) not in pairwise(steps)


def test_workers_may_start_at_once():
    with ThreadPoolExecutor(4) as threads:
        applications = list(threads.map(with_static_files, [None] * 4))
    assert [get(each, "/static/one/a.js").text for each in applications] == [SCRIPT] * 4


def test_a_new_version_deletes_only_what_no_worker_serves(settings, tmp_path, script):
    old = with_static_files(None)
    for abandoned in ("zero", "draft"):
        (tmp_path / "static" / abandoned).mkdir()
    script.write_text("new")
    settings.STATIC_URL = "/static/two/"
    assert get(with_static_files(None), "/static/two/a.js").text == "new"
    assert get(old, "/static/one/a.js").text == SCRIPT
    assert {folder.name for folder in (tmp_path / "static").iterdir()} == {"one", "two"}


def test_debugging_shows_edits_at_once(settings, script):
    settings.DEBUG = True
    application = with_static_files(None)
    script.write_text("edited")
    response = get(application, "/static/one/a.js")
    assert (response.text, response.headers["cache-control"]) == ("edited", "no-cache")


def test_a_data_folder_that_cannot_take_the_files_is_named(tmp_path):
    (tmp_path / "static").touch()
    with pytest.raises(ImproperlyConfigured, match="KROPKI_DATA_DIR"):
        with_static_files(None)
