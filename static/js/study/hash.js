/**
 * FNV-1a in 64 bits. `crypto.subtle` is asynchronous, and missing on plain HTTP.
 * @param {string} text
 */
export function hashOf(text) {
  let hash = 0xcbf29ce484222325n;
  for (const letter of text)
    hash = BigInt.asUintN(64, (hash ^ BigInt(letter.charCodeAt(0))) * 0x100000001b3n);
  return hash.toString(36);
}
