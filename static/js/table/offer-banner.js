import { find, showOrHideText } from "../lib/dom.js";

let title = "";
let isInBox = false;

/**
 * Shows the opponent's offer in a banner while its prompt is replaced or off the screen.
 * @param {{title: string} | null} offer
 * @param {{title: string} | null} shown the prompt that is in the box
 */
export function showOfferBanner(offer, shown) {
  title = offer?.title ?? "";
  isInBox = offer !== null && offer === shown;
  drawOfferBanner();
}

export function drawOfferBanner() {
  const heading = isInBox ? find("#prompt h2").getBoundingClientRect() : null;
  const isVisible = heading && heading.top >= 0 && heading.bottom <= innerHeight;
  showOrHideText(find("#unseen-offer"), isVisible ? "" : title);
}
