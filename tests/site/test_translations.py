import re
import shutil

import polib
import pytest
from django.conf import settings
from django.core.management import call_command
from django.utils import translation

from tests.support.server import ROOT

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PACKAGES = {marker.parent.name for marker in ROOT.glob("*/__init__.py")} - {"tests"}
SOURCES = (*PACKAGES, "static", "templates")
each_domain = pytest.mark.parametrize("domain", ["django", "djangojs"])
each_language = pytest.mark.parametrize("language", LANGUAGES)


def catalog_path(language, file_name, root=ROOT):
    return str(
        root / "kropki_site/locale" / translation.to_locale(language) / "LC_MESSAGES" / file_name
    )


def messages(catalog):
    return {(entry.msgctxt, entry.msgid): entry.msgstr_plural or entry.msgstr for entry in catalog}


@each_domain
@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
def test_no_translation_is_missing_or_stale(domain, tmp_path, monkeypatch, settings):
    for folder in SOURCES:
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "kropki_site/locale"]
    locales = [translation.to_locale(language) for language in LANGUAGES]
    call_command("makemessages", locale=locales, domain=domain, no_obsolete=True, verbosity=0)
    for language in LANGUAGES:
        catalog = polib.pofile(catalog_path(language, f"{domain}.po", tmp_path))
        assert len(catalog) > 30
        assert [entry.msgid for entry in catalog if not entry.translated()] == [], language
        assert messages(polib.pofile(catalog_path(language, f"{domain}.po"))) == messages(catalog)


@each_domain
@each_language
def test_the_compiled_catalog_matches_its_source(domain, language):
    source = messages(polib.pofile(catalog_path(language, f"{domain}.po")))
    assert messages(polib.mofile(catalog_path(language, f"{domain}.mo"))) == source


@each_domain
@each_language
def test_a_translation_keeps_its_placeholders_and_has_every_plural(domain, language):
    catalog = polib.pofile(catalog_path(language, f"{domain}.po"))
    plurals = int(re.search(r"nplurals=(\d)", catalog.metadata["Plural-Forms"])[1])
    for entry in catalog:
        wanted = set(re.findall(r"%\(\w+\).", entry.msgid))
        texts = [*entry.msgstr_plural.values()] or [entry.msgstr]
        assert len(texts) == (plurals if entry.msgid_plural else 1), entry.msgid
        for text in texts:
            assert set(re.findall(r"%\(\w+\).", text)) == wanted, entry.msgid


def test_the_browser_s_language_decides_until_one_is_chosen(client):
    polish = {"headers": {"Accept-Language": "pl-PL,pl;q=0.9"}}
    assert "Nowa gra" in client.get("/", **polish).text
    client.post("/language/", {"language": "en"})
    assert "New game" in client.get("/", **polish).text
