import { find, findAll, showOrHideText } from "../lib/dom.js";

let offerTitle = "";
let isOfferInBox = false;

/**
 * A phone has room for one of the table's banners, over the masthead. This marks the newest as that
 * one, lets it be closed to show the one before, and keeps it off the clocks and scores.
 * @param {(banner: HTMLElement) => void} onClose
 */
export function bindBanners(onClose) {
  /** @type {HTMLElement[]} newest last */
  let open = [];
  const banners = findAll(".alerts > :not(.close)");
  const draw = () => {
    for (const each of banners) each.classList.toggle("newest", each === open.at(-1));
  };
  for (const banner of banners) {
    new MutationObserver(() => {
      open = [...open.filter((each) => each !== banner), ...(banner.hidden ? [] : [banner])];
      draw();
    }).observe(banner, { childList: true, attributeFilter: ["hidden"] });
  }
  find(".alerts > .close").addEventListener("click", () => {
    const closed = open.pop();
    draw();
    if (closed) onClose(closed);
  });
  for (const type of ["scroll", "resize"]) {
    addEventListener(type, keepOffSeats);
    addEventListener(type, drawOfferBanner);
  }
}

/** Banners leave with the masthead, and come back below the seats when those reach the top. */
function keepOffSeats() {
  const masthead = find(".masthead").getBoundingClientRect();
  const isNearTop = masthead.top > -masthead.height / 4;
  const top = isNearTop ? masthead.top : Math.max(0, find(".seats").getBoundingClientRect().bottom);
  document.body.style.setProperty("--banner-top", `${top}px`);
}

/**
 * Shows the opponent's offer in a banner while its prompt is replaced or off the screen.
 * @param {{title: string} | null} offer
 * @param {{title: string} | null} shown the prompt that is in the box
 */
export function showOfferBanner(offer, shown) {
  offerTitle = offer?.title ?? "";
  isOfferInBox = offer !== null && offer === shown;
  drawOfferBanner();
}

function drawOfferBanner() {
  const heading = isOfferInBox ? find("#prompt h2").getBoundingClientRect() : null;
  const isVisible = heading && heading.top >= 0 && heading.bottom <= innerHeight;
  showOrHideText(find("#unseen-offer"), isVisible ? "" : offerTitle);
}
