"""The manual's links lead somewhere, and every page can be reached."""

import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
READERS = ("players", "operators", "programs", "contributors")
MARKDOWN = MarkdownIt("commonmark").enable("table")
NAMED_PAGE = re.compile(r"\b(docs/[\w/-]+\.md)(?:#([\w-]+))?")


@cache
def project_files():
    """Found without Git, which a source archive lacks."""
    found = []
    for folder, subfolders, names in os.walk(ROOT):
        subfolders[:] = [name for name in subfolders if is_ours(Path(folder, name))]
        found += [Path(folder, name) for name in names]
    return found


def is_ours(folder):
    if folder.name.startswith("."):
        return folder.name in (".ci", ".github")
    is_generated = folder.name in ("__pycache__", "build", "dist", "node_modules")
    is_a_past_release = folder == ROOT / "tests/upgrade/releases"
    return not (is_generated or is_a_past_release or (folder / "pyvenv.cfg").exists())


@cache
def tokens_of(page):
    return MARKDOWN.parse(page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    titles = (
        "".join(part.content for part in tokens[index + 1].children)
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    """The file and the anchor of each relative link or picture."""
    for block in tokens_of(page):
        for token in block.children or []:
            if address := token.attrs.get("href") or token.attrs.get("src"):
                url = urlsplit(address)
                if not url.scheme:
                    file = (page.parent / unquote(url.path)).resolve() if url.path else page
                    yield file, unquote(url.fragment)


def broken(links):
    return [
        f"{source.relative_to(ROOT)}: {os.path.relpath(file, ROOT)}#{anchor}"
        for source, file, anchor in links
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]


def test_every_relative_link_leads_to_a_file_and_a_heading():
    pages = [file for file in project_files() if file.suffix == ".md"]
    links = [(page, *link) for page in pages for link in links_of(page)]
    assert links
    assert not broken(links)


def test_every_page_that_a_file_names_exists():
    links = [
        (source, ROOT / page, anchor)
        for source in project_files()
        for page, anchor in NAMED_PAGE.findall(source.read_text("utf-8", errors="ignore"))
    ]
    assert links
    assert not broken(links)


@pytest.mark.parametrize("reader", READERS)
def test_a_reader_s_first_page_lists_all_their_pages(reader):
    first_page = ROOT / "docs" / reader / "README.md"
    assert first_page in {file for file, _ in links_of(ROOT / "README.md")}
    listed = {file for file, _ in links_of(first_page)}
    assert set(first_page.parent.glob("*.md")) - listed <= {first_page}


def test_every_page_belongs_to_a_reader():
    folders = {page.parent for page in (ROOT / "docs").rglob("*.md")}
    assert folders == {ROOT / "docs" / reader for reader in READERS}
