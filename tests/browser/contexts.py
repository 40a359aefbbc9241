"""Browser contexts that are emptied and used again. A cold cache doubles the cost of a page."""

from contextlib import closing, contextmanager, suppress

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.support.waiting import eventually

# A site's tabs then share one renderer, with the scripts that it has compiled.
CHROMIUM_FLAGS = ["--process-per-site"]
TIMEOUT_MS = 60_000
# Each idle context keeps a renderer's process.
MAX_IDLE = 8


def close_tab(page):
    """Chromium drops a close that meets a navigation, and `page.close()` then waits for ever.

    See crbug.com/536385539. With `run_before_unload` it does not wait, so it can ask again.
    """

    def is_closed_when_asked():
        with suppress(PlaywrightTimeout), page.expect_event("close", timeout=1000):
            page.close(run_before_unload=True)
        return page.is_closed()

    if not page.is_closed():
        eventually(is_closed_when_asked)


class ContextPool:
    def __init__(self, browser):
        self._browser = browser
        self._idle = []

    @contextmanager
    def fresh(self, **options):
        with closing(self._new_context(options)) as context:
            yield context

    @contextmanager
    def reused(self, **options):
        """Cookies, storage and tabs go afterwards. Routes, clocks and init scripts would stay."""
        if alike := [each for each in self._idle if each.options == options]:
            self._idle.remove(pooled := alike[-1])
        else:
            pooled = _PooledContext(self._new_context(options), options)
        yield pooled.context
        pooled.clear()
        self._idle.append(pooled)
        if len(self._idle) > MAX_IDLE:
            self._idle.pop(0).context.close()

    def _new_context(self, options):
        # In another zone than the server's, a first page with times on it would load twice.
        context = self._browser.new_context(**{"timezone_id": "UTC", **options})
        context.set_default_timeout(TIMEOUT_MS)
        return context


class _PooledContext:
    def __init__(self, context, options):
        self.context, self.options = context, options
        self._origins = set()
        # This tab keeps the renderer running between tests. Its request never leaves the browser.
        self._anchor = context.new_page()
        self._anchor.route("**", lambda route: route.fulfill(body=""))
        self._anchor.goto("/")
        self._devtools = context.new_cdp_session(self._anchor)
        context.on("page", lambda page: page.on("framenavigated", self._note_origin))

    def _note_origin(self, frame):
        if frame.url.startswith("http"):
            self._origins.add("/".join(frame.url.split("/")[:3]))

    def clear(self):
        for page in self.context.pages:
            if page is not self._anchor:
                close_tab(page)
        self.context.clear_cookies()
        while self._origins:
            storage = {"origin": self._origins.pop(), "storageTypes": "all"}
            self._devtools.send("Storage.clearDataForOrigin", storage)
