// Searching without regard to case or accents, in any script.

const LAST_LETTER = 0xffff;

/** @param {string} text */
export const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mn}/gu, "")
    .replaceAll("ς", "σ")
    .normalize();

/** @type {[letter: string, folded: string][] | undefined} */
let foldings;

/**
 * Lua knows nothing of Unicode, so a query takes along each letter that folds into a part of it.
 * @param {string} query already folded
 * @returns {Record<string, string>}
 */
export function foldsFor(query) {
  if (!query) return {};
  foldings ??= Array.from({ length: LAST_LETTER - 0x7f }, (_, at) => String.fromCharCode(at + 0x80))
    .filter((letter) => /[\p{L}\p{Mn}]/u.test(letter))
    .map((letter) => /** @type {[string, string]} */ ([letter, fold(letter)]))
    .filter(([letter, folded]) => letter !== folded);
  // Of the marks that fold to nothing, only the accents of Latin, Greek and Cyrillic are sent.
  return Object.fromEntries(
    foldings.filter(([letter, folded]) => (folded ? query.includes(folded) : letter < "\u0370")),
  );
}
