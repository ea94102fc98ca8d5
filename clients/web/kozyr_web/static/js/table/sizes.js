// Tells the style sheets how much room the cards have. Safari 15 has no container queries.

import { all } from "../dom.js";

const ROUND_TRICK_REM = 11;
const LONG_ROW_REM = 34;

/**
 * Call after every redraw. Each box's size depends on the sizes of those before it.
 * @param {HTMLElement} root
 */
export function measure(root) {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const name of ["stage", "south", "centre"]) {
    const [box] = all(root, `.${name}`);
    if (!box) return;
    root.style.setProperty(`--${name}-width`, `${box.clientWidth}px`);
    if (name !== "centre") continue;
    root.style.setProperty("--centre-height", `${box.clientHeight}px`);
    root.classList.toggle("tall-centre", box.clientHeight >= ROUND_TRICK_REM * rem);
    root.classList.toggle("wide-centre", box.clientWidth >= LONG_ROW_REM * rem);
  }
}
