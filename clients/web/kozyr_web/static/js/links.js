// The page's addresses. They live in the fragment, which a browser never sends to a server.

/** @param {{invite?: string, table?: string, token?: string}} parts */
export function link(parts) {
  const fragment = new URLSearchParams(parts);
  return `${location.origin}${location.pathname}#${fragment}`;
}

/** @param {string} tableId */
export function goToTable(tableId) {
  location.assign(link({ table: tableId }));
}

/**
 * Leaves no step in the history, since Back to the old table would only lead here again.
 * @param {string} tableId
 */
export function moveToTable(tableId) {
  location.replace(link({ table: tableId }));
}

/** Opens the same address afresh, with whatever tokens are now kept for it. */
export function revisit() {
  window.dispatchEvent(new Event("hashchange"));
}
