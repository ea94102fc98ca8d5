// Sends a player's messages one at a time, so that those which must wait keep their order.

import { explain, notify } from "../notices.js";

export class Outbox {
  /** @type {string[]} Those not yet sent, oldest first. */
  texts = [];
  #last = Promise.resolve(true);

  /**
   * @param {(text: string) => Promise<unknown>} send
   * @param {() => void} changed
   */
  constructor(send, changed) {
    this.send = send;
    this.changed = changed;
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>} whether it was sent
   */
  add(text) {
    this.texts.push(text);
    this.changed();
    this.#last = this.#last.then(async () => {
      try {
        await this.send(text);
        return true;
      } catch (error) {
        notify(explain(error));
        return false;
      } finally {
        this.texts.shift();
        this.changed();
      }
    });
    return this.#last;
  }
}
