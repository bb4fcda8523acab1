// What the game needs of a list.

import { count, named } from "./text.js";

export const GAME_LENGTHS = [4, 5, 6];
export const PER_LENGTH = 25;

const NUMBERS = ["four", "five", "six"];

export const isPlayed = (word) => GAME_LENGTHS.includes(word.length);

export const ofLength = (words, length) => words.filter((word) => word.length === length);

export const lengthName = (length) => `${NUMBERS[GAME_LENGTHS.indexOf(length)]} letters`;

/** How many more words of each of its lengths the game needs. */
export const gapsIn = (words) => GAME_LENGTHS.map((length) => Math.max(0, PER_LENGTH - ofLength(words, length).length));

export function needs(gaps) {
  const short = GAME_LENGTHS.map((length, index) => [gaps[index], length]).filter(([gap]) => gap);
  return named(short.map(([gap, length], index) => `${index ? gap : count(gap, "more word")} of ${lengthName(length)}`));
}
