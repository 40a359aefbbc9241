import gc
import os
import sqlite3
from contextlib import closing

import psutil
import pytest
from django.db.backends.signals import connection_created

from tests import scheduling
from tests.progress import Progress
from tests.support.compiled_search import load as load_compiled_search
from tests.support.records import NO_RECORDS
from tests.support.server import Server, migrated_sqlite_file

NO_TORCH = "requirements-training.txt"
_MAX_WORKERS = 8


def pytest_addoption(parser):
    # tests/settings.py acts on it, because Django is set up before any option is parsed.
    parser.addoption("--on-postgresql", action="store_true", help="for tests/site; with Redis too")


def pytest_configure(config):
    if config.option.numprocesses and config.option.verbose <= 0:
        config.pluginmanager.register(Progress(config))


def pytest_xdist_auto_num_workers():
    """Two for each core, since tests of servers and pages spend half their time waiting."""
    return min(2 * psutil.cpu_count(), _MAX_WORKERS)


def pytest_xdist_make_scheduler(config, log):
    return scheduling.ByFile(config, log)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=scheduling.rank)


def pytest_collection_finish():
    # Or each search for garbage would go through every test and all that it imports.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    return _fail_a_skip_in_ci(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    return _fail_a_skip_in_ci(report)


def _fail_a_skip_in_ci(report):
    """CI installs every program, so only the real records and PyTorch may be missing."""
    if report.skipped and os.environ.get("CI"):
        *_, reason = report.longrepr
        if not reason.endswith((NO_RECORDS, NO_TORCH)):
            report.outcome = "failed"
            report.longrepr = f"This test may not be skipped in CI: {reason}"
    return report


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    """Fills the database in memory from a migrated file, to spare each worker the migrations."""

    def fill(connection, **signal):
        if connection.vendor == "sqlite" and connection.is_in_memory_db():
            connection_created.disconnect(fill)
            with closing(sqlite3.connect(migrated_sqlite_file())) as migrated:
                migrated.backup(connection.connection)

    connection_created.connect(fill, weak=False)


@pytest.fixture(scope="session")
def compiled_search():
    load_compiled_search()


@pytest.fixture
def own_server(tmp_path):
    """A server with every default, which a test may kill and restart."""
    with Server(tmp_path) as server:
        yield server
