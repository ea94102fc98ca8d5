// The leaderboard, and one user's ratings.

import { h, update } from "../dom.js";
import { field, select } from "../pages/forms.js";
import { call, Refusal } from "../server/connect.js";
import { variants } from "../server/variants.js";
import { drawGrid, LiveList, linkTo } from "./parts.js";
import { say } from "./texts.js";

/** @import {Key} from "./page.js" */

const PAGE_SIZE = 50;
const FIGURES = /** @type {const} */ (["rank", "rating", "games", "wins", "losses"]);

/** @type {(rank: number, rating: Record<string, number>) => string[]} */
const figuresOf = (rank, { rating = 0, uncertainty = 0, games = 0, wins = 0, losses = 0 }) =>
  [rank, `${rating.toFixed(1)} ± ${uncertainty.toFixed(1)}`, games, wins, losses].map(String);

/**
 * @param {HTMLElement} root
 * @param {Key} key
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal
 */
export async function leaderboardPage(root, key, address, signal) {
  const variant =
    address.get("ratings") || (variants().find(({ id }) => id === "durak") ?? variants()[0])?.id;
  const [heading, found] = [h("header"), h("div", { class: "found" })];
  const drawFound = () => {
    /** @type {any[]} */
    const ratings = list.answer?.ratings ?? [];
    const rows = ratings.map((each, index) => [
      linkTo({ user: each.userId }, h("bdi", {}, each.userId)),
      ...figuresOf(list.pageNumber * PAGE_SIZE + index + 1, each),
    ]);
    update(found, list.drawPage([say("user"), ...FIGURES.map((name) => say(name))], rows));
  };
  /** @type {LiveList} */
  const list = new LiveList(
    "ListRatings",
    { variant, pageSize: PAGE_SIZE },
    key,
    drawFound,
    signal,
  );
  await list.read();
  root.append(heading, found);
  return {
    draw() {
      const choices = variants().map(
        ({ id, title }) => /** @type {[string, string]} */ ([id, title]),
      );
      const games = select("variant", choices, variant, (id) => location.assign(`#ratings=${id}`));
      update(heading, h("h1", {}, say("leaderboard")), field(say("variant"), games));
      drawFound();
    },
  };
}

/**
 * In each game that he has a rating for.
 * @param {string} userId
 * @param {Key} key
 */
export async function ratingsOf(userId, key) {
  const asked = variants().map(async (variant) => {
    try {
      return [{ variant, ...(await call("GetRating", { variant: variant.id, userId }, key.text)) }];
    } catch (error) {
      if (error instanceof Refusal && error.reason === "RATING_NOT_FOUND") return [];
      throw error;
    }
  });
  return (await Promise.all(asked)).flat();
}

/** @param {Awaited<ReturnType<typeof ratingsOf>>} ratings */
export function drawRatingsOf(ratings) {
  const rows = ratings.map(({ variant, rank, rating }) => [
    linkTo({ ratings: variant.id }, variant.title),
    ...figuresOf(rank, rating),
  ]);
  const headings = [say("variant"), ...FIGURES.map((name) => say(name))];
  return rows.length ? drawGrid(headings, rows) : h("p", {}, say("unrated"));
}
