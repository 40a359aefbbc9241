// Finds the coordinates that people type, such as 12·7 or 12-7, among a line's other numbers.

/** @typedef {{start: number, end: number, x: number, y: number}} Mention x and y count from 0 */

// The second x is Cyrillic.
const SEPARATOR = "[·•×xх*.,:;/–-]| [·×xх] ";
/** Numbers with signs between them, taken whole so that no part of a date is taken for a point. */
const RUN = new RegExp(`\\(\\d+[,;] \\d+\\)|\\d+(?:(?:${SEPARATOR})\\d+)+`, "giu");
const PAIR = /(\d+)(\D+)(\d+)/g;

const ADDRESS = /:\/\/|\S@|^\W*www\.|\p{L}\.\p{L}{2,}[/:?#]/iu;
// What makes a run part of a word, a path, a sum of money, a result such as B+3.5, or a time.
const BINDS_BEFORE = /(?:[\p{L}\p{N}\p{Sc}_+=#/\\]|[A-Za-z]-)$/u;
const BINDS_AFTER = /^(?:[\p{L}\p{N}\p{Sc}_%°@]|[./-][a-z])/u;
const TIME_SUFFIX = /^ (?:[ap]\.?m|utc|gmt|ces?t|msk|мск)(?!\p{L})/iu;
/** These could be rows of a large board, but are far more often times. */
const ROUND_TIME = /^(?:1?\d|2[0-3]):(?:30|45)$/;

/**
 * Returns the places in a text that name a point of the board, in order.
 * @param {string} text
 * @param {{width: number, height: number}} size
 * @returns {Mention[]}
 */
export function findCoordinates(text, { width, height }) {
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    if (!standsAlone(text.slice(0, index), run, text.slice(index + run.length))) return [];
    return pairsIn(run).flatMap((match) => {
      const [pair, column = "", sign = "", row = ""] = match;
      const [x, y] = [Number(column) - 1, Number(row) - 1];
      const isOnBoard = column[0] !== "0" && row[0] !== "0" && x < width && y < height;
      const isBoardSize = x + 1 === width && y + 1 === height && /[×xх]/i.test(sign);
      if (!isOnBoard || isBoardSize || ROUND_TIME.test(pair)) return [];
      const start = index + match.index;
      return [{ start, end: start + pair.length, x, y }];
    });
  });
}

/**
 * @param {string} before
 * @param {string} run
 * @param {string} after
 */
function standsAlone(before, run, after) {
  const word = `${before.split(/\s/).at(-1)}${run}${after.split(/\s/)[0]}`;
  if (ADDRESS.test(word) || TIME_SUFFIX.test(after)) return false;
  return !BINDS_BEFORE.test(before) && !BINDS_AFTER.test(after);
}

/**
 * Splits a run that is one pair, or a list such as 12-7,13-8 or 12·7-13·8. Any other gives none.
 * @param {string} run
 */
function pairsIn(run) {
  const pairs = [...run.matchAll(PAIR)];
  const signs = run.replace(/[()]/g, "").match(/\D+/g) ?? [];
  const [inner] = signs;
  const isList = signs.every((sign, index) => {
    if (index % 2 === 0) return sign === inner;
    return sign !== inner && (inner === "·" || sign === "," || sign === ";");
  });
  return isList && signs.length % 2 === 1 ? pairs : [];
}
