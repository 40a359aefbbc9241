// A tree as plain data by key. Edits are laid over it, so that they can be made again on a newer one.

/**
 * @typedef {object} NodeRecord is never changed, only replaced
 * @property {string} key
 * @property {string} parent
 * @property {string[]} children
 * @property {StepJson} step
 * @property {boolean} is_played
 * @property {boolean} is_right
 * @property {boolean} [isPrivate] whether only this page has it
 * @property {MoveChoice} [choice] of a move that the server has yet to judge
 */

/** @typedef {Omit<TreePatch, "nodes"> & {nodes: Omit<NodeRecord, "children">[]}} Patch */

export const ROOT_KEY = "0";

export class Records {
  /** @type {Map<string, NodeRecord | null>} null hides a record that lies below */
  #own = new Map();
  #below;

  /** @param {Records} [below] shows through wherever these have nothing, and is never changed */
  constructor(below) {
    this.#below = below;
  }

  /** The keys in which these differ from those below. */
  get ownKeys() {
    return [...this.#own.keys()];
  }

  /**
   * @param {string} key
   * @returns {NodeRecord | undefined}
   */
  get(key) {
    const own = this.#own.get(key);
    return own === null ? undefined : (own ?? this.#below?.get(key));
  }

  /**
   * Returns a record and all that follow it, each parent before its children.
   * @param {string} key
   */
  branch(key) {
    const found = [];
    for (const stack = [key]; stack.length; ) {
      const record = this.get(stack.pop() ?? "");
      if (!record) continue;
      found.push(record);
      stack.push(...[...record.children].reverse());
    }
    return found;
  }

  /**
   * Applies a patch, even one that it has had, and returns the keys of the records that changed.
   * @param {Patch} patch
   */
  apply({ nodes, removed, orders }) {
    const keys = removed.flatMap((key) => this.#remove(key));
    for (const node of nodes) {
      if (this.get(node.key) && this.get(node.key)?.parent !== node.parent)
        keys.push(...this.#remove(node.key));
      const [old, parent] = [this.get(node.key), this.get(node.parent)];
      if (!parent && node.key !== ROOT_KEY) continue;
      this.#own.set(node.key, { ...node, children: old?.children ?? [] });
      if (parent && !old) this.#setChildren(parent, [...parent.children, node.key]);
      keys.push(node.key, node.parent);
    }
    for (const [key, order] of Object.entries(orders)) {
      const record = this.get(key);
      if (!record) continue;
      const listed = order.filter((child) => record.children.includes(child));
      this.#setChildren(record, [...new Set([...listed, ...record.children])]);
      keys.push(key);
    }
    return keys;
  }

  /** @param {string} key */
  #remove(key) {
    const branch = this.branch(key);
    const parent = this.get(branch[0]?.parent ?? "");
    if (!parent) return [];
    for (const each of branch) {
      if (this.#below) this.#own.set(each.key, null);
      else this.#own.delete(each.key);
    }
    this.#setChildren(
      parent,
      parent.children.filter((child) => child !== key),
    );
    return [parent.key, ...branch.map((each) => each.key)];
  }

  /**
   * @param {NodeRecord} record
   * @param {string[]} children
   */
  #setChildren(record, children) {
    this.#own.set(record.key, { ...record, children });
  }
}
