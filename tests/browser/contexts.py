"""Browser contexts that are emptied and used again. A cold cache doubles the cost of a page."""

from collections import defaultdict
from contextlib import closing, contextmanager

# A site's tabs then share one renderer, with the scripts that it has compiled.
CHROMIUM_FLAGS = ["--process-per-site"]


class ContextPool:
    def __init__(self, browser):
        self._browser = browser
        self._idle = defaultdict(list)

    @contextmanager
    def fresh(self, **options):
        with closing(self._browser.new_context(**options)) as context:
            yield context

    @contextmanager
    def reused(self, **options):
        """Cookies, storage and tabs go afterwards. Routes, clocks and init scripts would stay."""
        idle = self._idle[repr(options)]
        pooled = idle.pop() if idle else _PooledContext(self._browser.new_context(**options))
        yield pooled.context
        pooled.clear()
        idle.append(pooled)


class _PooledContext:
    def __init__(self, context):
        self.context = context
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
                page.close()
        self.context.clear_cookies()
        while self._origins:
            storage = {"origin": self._origins.pop(), "storageTypes": "all"}
            self._devtools.send("Storage.clearDataForOrigin", storage)
