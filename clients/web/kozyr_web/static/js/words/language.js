// The chosen language, and the page's own words in it.

import { recall, remember } from "../memory.js";
import { TEXTS } from "./texts.js";

const LANGUAGES = ["en", "ru"];

const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
/** @type {string} */
let chosen = wanted.find((code) => LANGUAGES.includes(code)) ?? "en";

export function language() {
  return chosen;
}

export function switchLanguage() {
  chosen = chosen === "en" ? "ru" : "en";
  remember("language", chosen);
}

/**
 * One entry of a table of translations.
 * @param {Record<string, readonly string[]>} table
 * @param {string} key
 * @returns {string | undefined}
 */
export function translate(table, key) {
  return table[key]?.[LANGUAGES.indexOf(chosen)];
}

/**
 * @param {keyof typeof TEXTS} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  return (translate(TEXTS, key) ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
