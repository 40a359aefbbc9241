import re
import shutil

import polib
import pytest
from django.core.management import call_command

from tests.support.server import ROOT

CATALOGS = "kropki_site/locale/pl/LC_MESSAGES"
SOURCES = (
    "accounts",
    "games",
    "kropki",
    "kropki_site",
    "players",
    "runtime",
    "static",
    "studies",
    "templates",
)
each_domain = pytest.mark.parametrize("domain", ["django", "djangojs"])


def messages(catalog):
    return {entry.msgid: entry.msgstr_plural or entry.msgstr for entry in catalog}


@each_domain
@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_every_message_in_the_source_is_translated(domain, tmp_path, monkeypatch, settings):
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "kropki_site/locale"]
    call_command("makemessages", locale=["pl"], domain=domain, no_obsolete=True, verbosity=0)
    catalog = polib.pofile(tmp_path / CATALOGS / f"{domain}.po")
    assert len(catalog) > 30
    assert [entry.msgid for entry in catalog if not entry.translated()] == []


@each_domain
def test_the_compiled_catalog_matches_its_source(domain):
    source = messages(polib.pofile(ROOT / CATALOGS / f"{domain}.po"))
    assert messages(polib.mofile(str(ROOT / CATALOGS / f"{domain}.mo"))) == source


@each_domain
def test_a_translation_keeps_its_placeholders(domain):
    for entry in polib.pofile(ROOT / CATALOGS / f"{domain}.po"):
        wanted = set(re.findall(r"%\(\w+\).", entry.msgid))
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert set(re.findall(r"%\(\w+\).", text)) == wanted, entry.msgid


def test_the_browser_s_language_decides_until_one_is_chosen(client):
    polish = {"headers": {"Accept-Language": "pl-PL,pl;q=0.9"}}
    assert "Nowa gra" in client.get("/", **polish).text
    client.post("/language/", {"language": "en"})
    assert "New game" in client.get("/", **polish).text
