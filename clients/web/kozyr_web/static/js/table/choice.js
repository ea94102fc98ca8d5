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

/**
 * Whether `cards` has each of `some`, and has it twice if that does.
 * @param {string[]} cards
 * @param {string[]} some
 */
function holds(cards, some) {
  /** @type {(list: string[], card: string) => number} */
  const times = (list, card) => list.filter((each) => each === card).length;
  return some.every((card) => times(some, card) <= times(cards, card));
}

/**
 * Each card's name as a pick: its own, with a mark for each twin that lies before it.
 * @param {string[]} cards
 */
export function picksOf(cards) {
  return cards.map(
    (card, at) => card + "'".repeat(cards.slice(0, at).filter((each) => each === card).length),
  );
}

/** @param {string} pick */
export const cardOf = (pick) => pick.slice(0, 2);

/** A half-made move. It never changes: picking gives a new one. */
export class Choice {
  /**
   * @param {Move[]} legal
   * @param {string[]} picks
   * @param {Part[]} parts
   */
  constructor(legal = [], picks = [], parts = []) {
    const cards = picks.map(cardOf);
    this.legal = legal;
    this.picks = picks;
    this.cards = cards;
    this.parts = parts;
    /** The moves that it can still become. */
    this.open = legal.filter(
      (move) =>
        holds(move.cards, cards) &&
        (!parts.length || move.cards.length === cards.length) &&
        parts.every(({ value }, index) => partsOf(move)[index]?.value === value),
    );
    /** Those of them that need no more cards. */
    this.ready = this.open.filter((move) => move.cards.length === cards.length);
  }

  get begun() {
    return this.cards.length + this.parts.length > 0;
  }

  /** The move, once nothing is left to decide. Cards that must go together wait for a button. */
  get settled() {
    const together = !this.parts.length && !this.legal.some((move) => move.cards.length === 1);
    return this.begun && !together && this.open.length === 1 ? this.ready[0] : undefined;
  }

  /**
   * The same picks among new legal moves, if they still lead anywhere.
   * @param {Move[]} legal
   */
  among(legal) {
    const kept = new Choice(legal, this.picks, this.parts);
    return kept.open.length ? kept : new Choice(legal);
  }

  /** @param {string} card */
  canPlay(card) {
    return this.legal.some((move) => move.cards.includes(card));
  }

  /** @param {string} card */
  canAdd(card) {
    return this.open.some((move) => holds(move.cards, [...this.cards, card]));
  }

  /**
   * Whether every move that a tap on this card can lead to is risky.
   * @param {string} card
   * @param {boolean} asTarget
   */
  risks(card, asTarget) {
    const moves = asTarget
      ? this.ready.filter((move) => move.target === card)
      : this.legal.filter((move) => move.cards.includes(card));
    return moves.length > 0 && moves.every((move) => move.risky);
  }

  /** @param {string} card */
  canAim(card) {
    const aimed = this.ready.filter((move) => move.target === card);
    return this.cards.length > 0 && new Set(aimed.map((move) => move.verb)).size === 1;
  }

  /**
   * Picks a card or puts it back. One that cannot join those picked starts afresh.
   * @param {string} pick
   */
  toggle(pick) {
    const others = this.picks.filter((picked) => picked !== pick);
    if (others.length < this.picks.length) return new Choice(this.legal, others);
    return new Choice(this.legal, this.canAdd(cardOf(pick)) ? [...others, pick] : [pick]);
  }

  /** @param {string} card */
  aim(card) {
    const move = this.ready.find(({ target }) => target === card);
    return move ? new Choice(this.legal, this.picks, partsOf(move).slice(0, 2)) : this;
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
        return { parts: said.slice(-1), next: new Choice(this.legal, this.picks, said) };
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
