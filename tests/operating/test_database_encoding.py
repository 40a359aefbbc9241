import os
import subprocess

import psycopg
import pytest

from tests.support import services
from tests.support.server import Server


@pytest.fixture
def cluster():
    with services.postgresql() as cluster:
        yield cluster


def test_another_encoding_is_refused_with_commands_that_cure_it(tmp_path, cluster):
    def connect(url):
        return psycopg.connect(url, autocommit=True, client_encoding="UTF8")

    name, encoding = "kropki", "SQL_ASCII"
    old_url = f"{cluster.url.rpartition('/')[0]}/{name}"
    with connect(cluster.url) as admin:
        admin.execute(f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    with connect(old_url) as old:
        old.execute("CREATE TABLE nicks AS SELECT 'Żaba' AS nick")

    run = Server(tmp_path, DATABASE_URL=old_url).manage("serve", "--port", "0")
    assert (run.returncode, f"encoding is {encoding}" in run.stderr) == (1, True)

    cure = "\n".join(line for line in run.stderr.splitlines() if line.startswith("  "))
    variables = {
        "PATH": f"{services.postgresql_programs()}:{os.environ['PATH']}",
        "DATABASE_URL": old_url,
        "NEW_DATABASE_URL": f"{old_url}_utf8",
    }
    subprocess.run(["sh", "-ec", cure], env=variables, cwd=tmp_path, check=True)
    with connect(f"{old_url}_utf8") as new:
        assert new.execute("SHOW server_encoding").fetchone() == ("UTF8",)
        assert new.execute("SELECT nick, length(nick) FROM nicks").fetchall() == [("Żaba", 4)]
        tables = new.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        assert tables.fetchall() == [("nicks",)]
