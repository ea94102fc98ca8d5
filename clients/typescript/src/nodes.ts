/** The URLs of a server's nodes, and which one is in use. */
export class Nodes {
  readonly #urls: string[];
  /** How many times a node has failed. */
  turn = 0;

  constructor(urls: string | readonly string[]) {
    const given = typeof urls === "string" ? urls.split(",") : urls;
    this.#urls = given.map((url) => url.trim());
    if (!given.length) throw new TypeError("No URL was given.");
    for (const url of this.#urls) {
      if (!/^(https?:\/)?\//i.test(url)) throw new TypeError(`${url} is not an http or https URL.`);
    }
  }

  url(path: string): string {
    return `${this.#urls[this.turn % this.#urls.length]}`.replace(/\/+$/, "") + path;
  }

  /** Many calls fail together, so only the first that names a turn ends it. */
  moveOn(turn: number): void {
    if (turn === this.turn) this.turn++;
  }
}
