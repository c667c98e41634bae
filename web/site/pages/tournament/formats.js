// The formats of a tournament, and its start, in words.

/** @import { Tournament } from "../../../types/protocol" */

/** @type {Record<string, { title: string, rules: string } | undefined>} */
export const FORMATS = {
  arena: {
    title: "Arena",
    rules:
      "Come and go as you like. A win is 2 points and a draw 1, doubled after two wins in a row.",
  },
  round_robin: {
    title: "Round robin",
    rules: "Everyone meets everyone once. A win is 2 points and a draw 1.",
  },
  knockout: { title: "Knockout", rules: "Lose, and you are out. A draw is played again." },
};

/**
 * Its start by this device's clock, if it was set by a clock.
 * @param {Tournament} about
 */
export function scheduleOf({ when, starts_at, repeat }) {
  const words = new Date(starts_at).toLocaleString(undefined, {
    weekday: "long",
    day: "numeric",
    month: "long",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });
  return when && words + (repeat ? `, ${repeat}` : "");
}
