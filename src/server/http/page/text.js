// Reading what people type, and writing sentences for them.

/** How many words a sentence names before it counts the rest. */
const MOST_NAMED = 8;

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => capitalize(text) + (/[.!?]$/.test(text) ? "" : ".");

export function named(words) {
  const rest = words.length - MOST_NAMED;
  return new Intl.ListFormat("en-GB").format(rest > 1 ? [...words.slice(0, MOST_NAMED), `${rest} more`] : words);
}

/** A space does not end an entry: "sea lion" is to be refused whole, and not taken for SEA and LION. */
export const entries = (text) => text.split(/[,;]/).map((entry) => entry.trim()).filter(Boolean);

/** For comparing without regard to case or accents. */
export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").trim().toUpperCase();

export const shortName = (model) => model.split("/").at(-1);
