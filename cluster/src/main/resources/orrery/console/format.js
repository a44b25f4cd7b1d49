// Figures, times and names as text. Counts are exact, and a time has its date and zone.

const whole = new Intl.NumberFormat("en");
const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
// Swedish writes a date as ISO 8601 does.
const dateAndTime = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium" });
const zone = new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" });

export const UNKNOWN = "–";

export const count = (number) => (number == null ? UNKNOWN : whole.format(Math.round(number)));
export const rate = (number) => (number > 0 && number < 10 ? small.format(number) : count(number));
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${rate(share * 100)}%`;

export function duration(millis) {
  if (millis == null) return UNKNOWN;
  return millis > 0 && millis < 1000 ? `${rate(millis)} ms` : `${whole.format(Math.round(millis / 100) / 10)} s`;
}

export function moment(time) {
  const date = new Date(time);
  return `${dateAndTime.format(date)} ${zone.formatToParts(date).find((part) => part.type === "timeZoneName").value}`;
}

/** A class's name without its package. */
export const brief = (type) => type.slice(type.lastIndexOf(".") + 1).replaceAll("$", ".");

/** TAKEN_OVER as "Taken over". */
export const words = (constant) => constant[0].toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");

/** 0, 1, 2, 7 as "0–2, 7". */
export function ranges(numbers) {
  const runs = [];
  for (const number of numbers) {
    if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(", ");
}

/** It depends on the name alone, so every console agrees. Names that end in 0, 1, 2 lie far apart. */
export function hue(node) {
  const hash = [...node].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 1_000_003, 0);
  return Math.round(hash * 137.508 + 200) % 360;
}
