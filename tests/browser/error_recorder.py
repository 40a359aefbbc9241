"""For `Server(prepare=...)`: pages that keep their scripts' errors in the tab's storage.

WebKit's driver can neither read the console nor run a script before a page's own.
"""

from django.conf import settings
from django.http import HttpResponse

from tests.support.patience import be_patient

_PATH = "/error-recorder.js"
_SCRIPT = """{
  const record = (text) => {
    sessionStorage.errors = `${sessionStorage.errors ?? ""}${location.pathname}: ${text}\\n`;
  };
  addEventListener("error", ({ message }) => record(message));
  addEventListener("unhandledrejection", ({ reason }) => record(reason));
  addEventListener("securitypolicyviolation", ({ blockedURI }) => record(`Blocked ${blockedURI}`));
  addEventListener("throw", ({ detail }) => { throw new Error(detail); });
}"""


def prepare():
    be_patient()
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.middleware"]


def middleware(get_response):
    def respond(request):
        if request.path == _PATH:
            return HttpResponse(_SCRIPT, content_type="text/javascript")
        response = get_response(request)
        if not response.streaming:
            first = f'<head><script src="{_PATH}"></script>'
            response.content = response.content.replace(b"<head>", first.encode(), 1)
        return response

    return respond


def errors_in(driver):
    """Throws one more, to show that errors are being recorded."""
    script = """
      dispatchEvent(new CustomEvent("throw", { detail: "The last error" }));
      return sessionStorage.errors ?? "";
    """
    *errors, last = driver.execute_script(script).strip().split("\n")
    assert "The last error" in last
    return errors
