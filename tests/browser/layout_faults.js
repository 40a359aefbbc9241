// Describes each text or control that sticks out of the page or its box, or lies over another.
// biome-ignore lint/correctness/noUnusedVariables: page_checks.py calls it
function layoutFaults() {
  const SLACK_PX = 2;
  // Out of sight, or laid over the page on purpose.
  const OVERLAYS =
    "svg, .visually-hidden, .skip, .at-table .notices, .alerts, .chat .report, .board-keys, .mistake, option, textarea";
  // An open dialog covers the page, so only its own parts are compared.
  const front = document.querySelector("dialog[open]") ?? document.documentElement;
  const isShown = (element) =>
    front.contains(element) &&
    !element.closest(OVERLAYS) &&
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  /** What is left of a rectangle after the ancestors that scroll or clip. */
  function clipped({ left, right, top, bottom }, element) {
    for (let box = element; box !== document.body; box = box.parentElement) {
      if (getComputedStyle(box).overflowX === "visible") continue;
      const edge = box.getBoundingClientRect();
      [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
      [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
    }
    return { left, right, top, bottom };
  }

  const pieces = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { currentNode: text } = texts;
    const element = text.parentElement;
    if (!text.data.trim() || !isShown(element)) continue;
    const range = new Range();
    range.selectNode(text);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // A font's box is taller than its letters, and than a tight line.
      const letters = { left, right, top: top + height / 5, bottom: bottom - height / 5 };
      pieces.push({ element, name: text.data.trim().slice(0, 30), ...clipped(letters, element) });
    }
  }
  for (const element of document.querySelectorAll("button, .button, input, select, img")) {
    const edges = clipped(element.getBoundingClientRect(), element.parentElement);
    if (isShown(element)) pieces.push({ element, name: element.outerHTML.slice(0, 60), ...edges });
  }
  const shown = pieces.filter(({ left, right, top, bottom }) => left < right && top < bottom);

  const faults = new Set();
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.add("the page is too wide");
  shown.forEach((one, index) => {
    const parent = one.name.startsWith("<") ? one.element.parentElement : one.element;
    for (const kind of ["button, .button, td, th", ".seat", ".sheet", "body"]) {
      const box = parent.closest(kind)?.getBoundingClientRect();
      if (box && (one.left < box.left - SLACK_PX || one.right > box.right + SLACK_PX)) {
        faults.add(`${one.name} sticks out`);
      }
    }
    for (const other of shown.slice(index + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      const isNested = one.element.contains(other.element) || other.element.contains(one.element);
      if (Math.min(across, down) > SLACK_PX && !isNested) {
        faults.add(`${one.name} lies over ${other.name}`);
      }
    }
  });
  return [...faults];
}
