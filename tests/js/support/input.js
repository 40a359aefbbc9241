// Events as a person causes them: trusted, and stamped with their moment.

/** @returns whether the browser's own action would follow */
export function fire(target, Kind, type, fields = {}) {
  const event = new Kind(type, { bubbles: true, cancelable: true, ...fields });
  const all = { isTrusted: true, timeStamp: performance.now(), ...fields };
  for (const [name, value] of Object.entries(all)) Object.defineProperty(event, name, { value });
  return target.dispatchEvent(event);
}

export function pointer(target, type, [clientX, clientY], fields = {}) {
  const mouse = { pointerType: "mouse", pointerId: 1, isPrimary: true, button: 0 };
  return fire(target, PointerEvent, type, { ...mouse, clientX, clientY, ...fields });
}

export function click(target, place, fields = {}) {
  pointer(target, "pointerdown", place, fields);
  pointer(target, "pointerup", place, fields);
  return pointer(target, "click", place, { detail: 1, ...fields });
}

/** Enter on a button clicks it, unless the page prevents that. */
export function key(name, fields = {}) {
  const target = document.activeElement;
  const goesOn = fire(target, KeyboardEvent, "keydown", { key: name, ...fields });
  if (goesOn && name === "Enter" && target.matches("button")) {
    fire(target, MouseEvent, "click", { detail: 0 });
  }
  return goesOn;
}
