// Narrows the legal moves down to one, as the player picks cards, then a verb, target and words.

/** @import {Move} from "../server/messages.js" */
/** @typedef {{kind: "verb" | "target" | "word", value: string}} Part */

/**
 * What a move says beyond its cards, in the order in which it is asked.
 * @param {Move} move
 * @returns {Part[]}
 */
function partsOf({ verb, target, words }) {
  /** @type {Part[]} */
  const parts = [{ kind: "verb", value: verb }];
  if (target) parts.push({ kind: "target", value: target });
  for (const value of words) parts.push({ kind: "word", value });
  return parts;
}

/** A half-made move. It never changes: picking gives a new one. */
export class Choice {
  /**
   * @param {Move[]} legal
   * @param {string[]} cards
   * @param {Part[]} parts
   */
  constructor(legal = [], cards = [], parts = []) {
    this.legal = legal;
    this.cards = cards;
    this.parts = parts;
    /** The moves that it can still become. */
    this.open = legal.filter(
      (move) =>
        cards.every((card) => move.cards.includes(card)) &&
        (!parts.length || move.cards.length === cards.length) &&
        parts.every(({ value }, index) => partsOf(move)[index]?.value === value),
    );
    /** Those of them that need no more cards. */
    this.ready = this.open.filter((move) => move.cards.length === cards.length);
  }

  get begun() {
    return this.cards.length + this.parts.length > 0;
  }

  /** The move, once nothing is left to decide. */
  get settled() {
    return this.begun && this.open.length === 1 ? this.ready[0] : undefined;
  }

  /**
   * The same picks among new legal moves, if they still lead anywhere.
   * @param {Move[]} legal
   */
  among(legal) {
    const kept = new Choice(legal, this.cards, this.parts);
    return kept.open.length ? kept : new Choice(legal);
  }

  /** @param {string} card */
  canPlay(card) {
    return this.legal.some((move) => move.cards.includes(card));
  }

  /** @param {string} card */
  canAdd(card) {
    return this.open.some((move) => move.cards.includes(card));
  }

  /** @param {string} card */
  canAim(card) {
    const aimed = this.ready.filter((move) => move.target === card);
    return this.cards.length > 0 && new Set(aimed.map((move) => move.verb)).size === 1;
  }

  /**
   * Picks a card or puts it back. One that cannot join those picked starts afresh.
   * @param {string} card
   */
  toggle(card) {
    const others = this.cards.filter((picked) => picked !== card);
    if (others.length < this.cards.length) return new Choice(this.legal, others);
    return new Choice(this.legal, this.canAdd(card) ? [...others, card] : [card]);
  }

  /** @param {string} card */
  aim(card) {
    const move = this.ready.find(({ target }) => target === card);
    return move ? new Choice(this.legal, this.cards, partsOf(move).slice(0, 2)) : this;
  }

  /**
   * What can be said next, by verb. Each way is a move to play, or a narrower choice.
   * @returns {{verb: string, ways: {parts: Part[], next: Move | Choice}[]}[]}
   */
  get questions() {
    const depth = Math.max(this.parts.length, 1) + 1;
    return groups(this.ready, (move) => move.verb).map((moves) => ({
      verb: moves[0].verb,
      ways: groups(moves, (move) => partsOf(move)[depth - 1]?.value).map(([first, ...rest]) => {
        if (!rest.length) return { parts: partsOf(first).slice(depth - 1), next: first };
        const said = partsOf(first).slice(0, depth);
        return { parts: said.slice(-1), next: new Choice(this.legal, this.cards, said) };
      }),
    }));
  }
}

/**
 * Items with equal keys together, in the order first met.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} key
 * @returns {T[][]}
 */
export function groups(items, key) {
  const keys = [...new Set(items.map(key))];
  return keys.map((wanted) => items.filter((item) => key(item) === wanted));
}
