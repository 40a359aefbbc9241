"""Finds what is wrong with a page: with axe-core, and by measuring its texts and controls."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.server import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
_AXE_VIOLATIONS = """async (isColourOnly) => {
  document.getAnimations().forEach((each) => each.finish());
  const wcag = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const ofColour = axe.getRules(wcag).filter(({ tags }) => tags.includes("cat.color"));
  const runOnly = isColourOnly ? ofColour.map(({ ruleId }) => ruleId) : wcag;
  // Preloading would copy imported style sheets into the page, against its security policy.
  const { violations } = await axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
  const { scrollWidth, clientWidth } = document.documentElement;
  return [
    ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    ...(scrollWidth > clientWidth ? ["too wide"] : []),
  ];
}"""
_LAYOUT_FAULTS = (
    f"() => {{ {Path(__file__).with_name('layout_faults.js').read_text()} return layoutFaults(); }}"
)

needs_axe = pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: run npm ci")


def load_axe(page):
    # Playwright's `evaluate` would compile axe-core anew for each page.
    devtools = page.context.new_cdp_session(page)
    devtools.send("Runtime.evaluate", {"expression": f"{AXE.read_text()}; 0"})
    devtools.detach()


def accessibility_faults(page, is_colour_only=False):
    return page.evaluate(_AXE_VIOLATIONS, is_colour_only)


def assert_accessible(tour):
    faults = []
    for name, page in tour:
        page.wait_for_load_state()
        load_axe(page)
        faults += [f"{name}: {fault}" for fault in accessibility_faults(page)]
    assert not faults, "\n".join(faults)


def layout_faults(page, widths_and_text_px):
    """Yields each view with its faults. The page is left in the last one."""
    devtools, language = page.context.new_cdp_session(page), page.get_attribute("html", "lang")
    # This count comes later, from the server.
    expect(page.locator("[data-example=count] .count:empty")).to_have_count(0)
    page.evaluate("scrollTo(0, 0)")
    for width, text_px in widths_and_text_px:
        devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text_px}})
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator("html")).to_have_css("font-size", f"{text_px}px")
        yield (language, width, text_px), page.evaluate(_LAYOUT_FAULTS)
