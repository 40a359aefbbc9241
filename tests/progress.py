"""Prints a line for each file of tests as it ends, since a row of dots can take minutes to fill."""

import time
from collections import Counter, defaultdict

import pytest


class Progress:
    def __init__(self, config):
        self._config = config
        self._began = time.monotonic()
        self._sizes = Counter()
        self._finished = Counter()
        self._outcomes = defaultdict(Counter)

    def pytest_xdist_node_collection_finished(self, ids):
        if not self._sizes:
            self._sizes = Counter(map(_file_of, ids))
            self._write(f"Found {len(ids)} tests")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_report_teststatus(self):
        category, _letter, word = yield
        return category, "", word

    def pytest_runtest_logreport(self, report):
        file = _file_of(report.nodeid)
        if report.when == "call" or not report.passed:
            self._outcomes[file][report.outcome] += 1
        if report.failed:
            self._write(f"FAILED {report.nodeid}", red=True)
        if report.when == "teardown":
            self._finished[file] += 1
            if self._finished[file] == self._sizes[file]:
                counts = (f"{count} {name}" for name, count in self._outcomes[file].items())
                self._write(f"{file}: {', '.join(counts)}")

    def _write(self, text, **markup):
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        files = sum(self._finished[file] == size for file, size in self._sizes.items())
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        terminal.write_line(f"{minutes}:{seconds:02} [{files}/{len(self._sizes)}] {text}", **markup)
        terminal.flush()


def _file_of(test_id):
    return test_id.partition("::")[0]
