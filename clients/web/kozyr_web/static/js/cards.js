// Reads, names and draws cards.

import { h, svg } from "./dom.js";
import { t, translate } from "./words/language.js";
import { JOKER_NAMES, OF_SUIT, RANK_NAMES, SUIT_NAMES } from "./words/table.js";

const RANKS = "23456789TJQKA";
// Black and red in turn, so that neighbours in a sorted hand are easy to tell apart.
const SUITS = "SHCD";
/** @type {Record<string, string>} */
const SYMBOLS = { S: "♠", C: "♣", D: "♦", H: "♥" };
const INDEXES = { T: ["10", "10"], J: ["J", "В"], Q: ["Q", "Д"], K: ["K", "К"], A: ["A", "Т"] };

/** @type {Record<string, string[]>} Under a joker's star, so that colour is not the only sign. */
const JOKER_SUITS = { X1: ["H", "D"], X2: ["S", "C"], X3: [] };

/** @type {Record<string, number[][]>} The heights of the pips: down each side, down the middle. */
const PIPS = {
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [
    [30, 70, 110],
    [50, 90],
  ],
  9: [[28, 56, 84, 112], [70]],
  T: [
    [28, 56, 84, 112],
    [42, 98],
  ],
};

/** @param {string} text */
export const isSuit = (text) => Object.hasOwn(SYMBOLS, text);

/** @param {string} text */
export const isCard = (text) => /^([2-9TJQKA][SCDH]|X[1-3])$/.test(text);

/** @param {string} card or suit */
const colour = (card) => (/[DH1]$/.test(card) ? "red" : "black");

/** @param {string} card */
const index = ([rank]) => translate(INDEXES, rank) ?? rank;

/**
 * By suit and rank, with trumps and then jokers last.
 * @param {string[]} cards
 * @param {string | undefined} trump
 * @param {string[]} jokers
 */
export function sorted(cards, trump, jokers) {
  /** @param {string} card */
  const order = (card) => {
    if (card[0] === "X" || jokers.includes(card)) return 200;
    return (card[1] === trump ? 100 : 20 * SUITS.indexOf(card[1])) + RANKS.indexOf(card[0]);
  };
  return [...cards].sort((a, b) => order(a) - order(b));
}

/** @param {string} card */
export function cardName(card) {
  if (card[0] === "X") return translate(JOKER_NAMES, card) ?? t("joker");
  const rank = translate(RANK_NAMES, card[0]) ?? index(card);
  return t("cardName", { rank, suit: translate(OF_SUIT, card[1]) ?? "" });
}

/** Every card that any deck has, jokers first. */
export const EVERY_CARD = [
  ...["X1", "X2", "X3"],
  ...[...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit)),
];

/** @param {string} card */
export const cardText = (card) =>
  card[0] === "X" ? cardName(card) : index(card) + SYMBOLS[card[1]];

/**
 * One of the server's sentences, with its cards in their colours.
 * @param {string} text
 */
export function sentence(text) {
  return text
    .split(/((?:10|[2-9JQKAВДКТ])?[♠♣♦♥])/)
    .map((piece, index) =>
      index % 2
        ? h("span", { class: ["pip", /[♦♥]/.test(piece) ? "red" : "black"] }, piece)
        : piece,
    );
}

/**
 * A card within a sentence.
 * @param {string} card
 */
export function cardWord(card) {
  return h(
    "span",
    { class: ["pip", colour(card)], role: "img", "aria-label": cardName(card) },
    cardText(card),
  );
}

/**
 * A suit within a sentence.
 * @param {string} suit
 */
export function suitWord(suit) {
  const name = translate(SUIT_NAMES, suit);
  const attributes = { class: ["pip suit", colour(suit)], role: "img", "aria-label": name };
  return h("span", { ...attributes, title: name }, SYMBOLS[suit]);
}

/**
 * The picture on a card. The shapes are in index.html.
 * @param {string} card
 * @param {boolean} [wild] whether this card of the deck serves as a joker
 */
export function face(card, wild = false) {
  const [rank, suit] = card;
  const pips = JOKER_SUITS[card] ?? [];
  const corner =
    rank === "X"
      ? [shape("joker", 14, 16, 22), ...pips.map((pip, at) => shape(pip, 14, 38 + 16 * at, 14))]
      : [
          svg("text", { x: 14, y: 24, class: rank === "T" && "ten" }, index(card)),
          shape(suit, 14, 36, 15),
          wild && shape("star", 14, 55, 17),
        ];
  const corners = svg("g", {}, corner);
  const turned = svg("g", { transform: "rotate(180 50 70)" }, corners.cloneNode(true));
  /** @type {(look: string, ...parts: import("./dom.js").Content[]) => SVGElement} */
  const picture = (look, ...parts) => svg("svg", { viewBox: "0 0 100 140", class: look }, ...parts);
  return h(
    "span",
    { class: ["face", colour(card)], "aria-hidden": "true" },
    picture("full", corners, turned, middle(wild ? "X" : rank, suit)),
    // The style sheet shows this instead on a card too small for its corners to be read.
    picture(
      "plain",
      rank === "X"
        ? shape("joker", 27, 30, 44)
        : svg("text", { x: 28, y: 48, class: rank === "T" && "ten" }, index(card)),
      shape(rank === "X" ? (pips[0] ?? "star") : suit, 27, 76, 40),
      shape(wild || rank === "X" ? "star" : suit, 70, 110, 44),
    ),
  );
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function middle(rank, suit) {
  if (rank === "A") return [shape(suit, 50, 70, 48)];
  if (!PIPS[rank]) return [svg("use", { href: `#court-${rank}` })];
  const [sides, centre] = PIPS[rank];
  const spots = [
    ...sides.flatMap((y) => [
      [37, y],
      [63, y],
    ]),
    ...centre.map((y) => [50, y]),
  ];
  return spots.map(([x, y]) => shape(suit, x, y, 20, y > 70));
}

/**
 * @param {string} name
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function shape(name, x, y, size, upsideDown = false) {
  const transform = `translate(${x} ${y}) scale(${((upsideDown ? -1 : 1) * size) / 100})`;
  return svg("use", { href: `#shape-${name}`, transform });
}
