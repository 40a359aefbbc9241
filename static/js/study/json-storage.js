/**
 * @param {Storage} storage
 * @param {string} name
 */
export function read(storage, name) {
  return JSON.parse(storage.getItem(name) ?? "null");
}

/**
 * @param {Storage} storage
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} whether there was room
 */
export function write(storage, name, value) {
  try {
    storage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
