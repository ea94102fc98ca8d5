// What the console's pages share.

import { button, h } from "../dom.js";
import { revisit } from "../links.js";
import { explain } from "../notices.js";
import { problem } from "../pages/forms.js";
import { call, Refusal } from "../server/connect.js";
import { say } from "./texts.js";

/** @import {Content} from "../dom.js" */
/** @typedef {{displayName: string, userId?: string, forfeited?: boolean}} Person */

const REFRESH_MS = 2000;

/** One page of a list, which is read again every few seconds while the tab is in sight. */
export class LiveList {
  /** @type {any} */
  answer;
  /** Of the page that `answer` is, from 0. */
  pageNumber = 0;
  #trouble = "";
  /** The wanted page's first, and then those before it. */
  #pageTokens = [""];
  #timer = 0;

  /**
   * @param {string} method
   * @param {object} request
   * @param {import("./page.js").Key} key
   * @param {() => void} draw
   * @param {AbortSignal} signal
   */
  constructor(method, request, key, draw, signal) {
    this.ask = (/** @type {string} */ pageToken) =>
      call(method, { ...request, pageToken }, key.text);
    this.draw = draw;
    this.signal = signal;
    document.addEventListener("visibilitychange", () => document.hidden || this.read(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  async read() {
    const pages = this.#pageTokens;
    const outcome = await this.ask(pages[0]).catch((error) => error);
    if (this.signal.aborted || pages !== this.#pageTokens) return;
    if (outcome instanceof Refusal && outcome.reason === "TOKEN_REVOKED") return revisit();
    if (outcome instanceof Error) this.#trouble = explain(outcome);
    else [this.answer, this.pageNumber, this.#trouble] = [outcome, pages.length - 1, ""];
    this.draw();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => document.hidden || this.read(), REFRESH_MS);
  }

  /**
   * @param {string[]} headings
   * @param {Content[][]} rows
   */
  drawPage(headings, rows) {
    const [, ...earlier] = this.#pageTokens;
    const next = this.answer?.nextPageToken;
    const later = [next, ...this.#pageTokens.slice(-this.pageNumber - 1)];
    /** @param {string[]} tokens */
    const turn = (tokens) => {
      this.#pageTokens = tokens;
      this.read();
    };
    return [
      problem(this.#trouble),
      rows.length ? drawGrid(headings, rows) : this.answer && h("p", {}, say("nothing")),
      h(
        "div",
        { class: "buttons" },
        earlier.length > 0 && button("previous", say("previous"), () => turn(earlier)),
        next && button("next", say("next"), () => turn(later)),
      ),
    ];
  }
}

/**
 * @param {string[]} headings
 * @param {Content[][]} rows
 */
export function drawGrid(headings, rows) {
  const head = headings.map((name) => h("th", { scope: "col" }, name));
  const body = rows.map((cells) => {
    const row = h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
    // So that the focus moves with its row, as new ones come in above it.
    row.dataset.key = row.querySelector("a")?.hash;
    return row;
  });
  const table = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return h("div", { class: "grid" }, table);
}

/**
 * A link to another page of the console.
 * @param {Record<string, string>} address
 * @param {Content} content
 */
export function linkTo(address, content) {
  return h("a", { href: `#${new URLSearchParams(address)}` }, content);
}

/** @param {Person} person */
export function drawPerson({ displayName, userId, forfeited }) {
  return h(
    "span",
    { class: "person" },
    h("bdi", {}, displayName),
    userId && linkTo({ user: userId }, h("bdi", {}, userId)),
    forfeited && h("mark", {}, say("forfeit")),
  );
}
