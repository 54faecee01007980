// Unsaved edits in the browser's own storage. A tab keeps its own for a reload; what the server has
// not written to the draft yet is also kept for the next tab.

/** @typedef {{base: string, text: string}} Draft */

/** @param {string} file */
const keyOf = (file) => `tickwood-draft ${file}`;

/**
 * Storage may be full or turned off.
 * @param {"sessionStorage" | "localStorage"} storage
 * @param {string} file
 * @param {Draft} [draft] none forgets it
 * @returns {boolean} whether that worked
 */
export function store(storage, file, draft) {
  try {
    // If there is no room for the new one, the old must not come back in its place.
    window[storage].removeItem(keyOf(file));
    if (draft) window[storage].setItem(keyOf(file), JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} file
 * @returns {Draft | undefined}
 */
export function stored(file) {
  try {
    const text = sessionStorage.getItem(keyOf(file)) ?? localStorage.getItem(keyOf(file));
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
