// The server's time, since a device's own clock may be wrong.

let aheadMs = 0;

/** @param {number} now the server's time at this moment */
export function setServerTime(now) {
  if (!Number.isNaN(now)) aheadMs = Date.now() - now;
}

/**
 * One of the server's times, by this device's `Date.now()`.
 * @param {string} time
 */
export const onThisDevice = (time) => Date.parse(time) + aheadMs;
