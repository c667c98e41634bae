// Figures and names, put into words.

/** @import { Outcome, SeatedPlayer } from "../../types/protocol" */

export const TICK_MS = 50;
export const TICK_RATE = 1000 / TICK_MS;

/**
 * Such as `1 star` or `3 stars`.
 * @param {number} amount
 * @param {string} noun
 */
export const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/**
 * A name in the protocol, such as `Lightning bolt` for `lightning_bolt`.
 * @param {string} word
 */
export const spoken = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {number} ticks */
export const seconds = (ticks) => Math.max(0, Math.ceil(ticks / TICK_RATE));

/** @param {number} ticks */
export function clock(ticks) {
  const all = seconds(ticks);
  if (all >= 3600) return `${Math.floor(all / 3600)} h ${Math.floor(all / 60) % 60} min`;
  return `${Math.floor(all / 60)}:${String(all % 60).padStart(2, "0")}`;
}

/** How long a saved game has lasted. @param {number} ticks */
export const timePlayed = (ticks) =>
  `${count(Math.ceil(seconds(ticks) / 60) || 1, "minute")} played`;

/** @param {{ name: string, program?: boolean }[]} players */
export function namesOf(players) {
  // The marks keep a name in a right-to-left script from turning its neighbours round.
  return players.map((it) => isolated(it.name) + (it.program ? " [program]" : "")).join(", ");
}

/** @param {string} name */
const isolated = (name) => (/[\u0590-\u08ff]/.test(name) ? `\u2068${name}\u2069` : name);

/** @type {Partial<Record<Outcome["reason"], string>>} */
const MANNERS = {
  resigned: " by resignation",
  timed_out: " on time",
  forfeited: " by forfeit",
  abandoned: ", as it was abandoned",
  aborted: ", as the server had to abort it",
};

/**
 * Such as `Ada beat Brin on time`.
 * @param {SeatedPlayer[]} players
 * @param {Outcome} outcome
 */
export function story(players, { winners, reason, seats }) {
  const [won, others] = [true, false].map((side) =>
    namesOf(players.filter((it) => winners.includes(it.seat) === side)),
  );
  const ending = { draw: " drew", loss: " lost", win: "", none: ": no result" }[seats[0]?.result];
  const told = won ? `${won} ${others ? `beat ${others}` : "won"}` : others + ending;
  // Of several who lost, only the last may have resigned.
  return (
    told + (!won && players.length > 1 && reason === "resigned" ? "" : (MANNERS[reason] ?? ""))
  );
}

/**
 * How far a tournament is.
 * @param {import("../../types/protocol").Tournament & { at: number }} about With when it was described.
 */
export function progressOf({ state, format, cancelled, ms_left, at }) {
  const ticks = (ms_left - performance.now() + at) / TICK_MS;
  if (cancelled) return "Cancelled";
  const hours = seconds(ticks) / 3600;
  if (state === "waiting")
    return `Starts in ${hours < 48 ? clock(ticks) : `${Math.round(hours / 24)} days`}`;
  if (state === "running" && format !== "arena" && hours > 1) return "Under way";
  if (state === "running") return ticks > 0 ? `${clock(ticks)} left` : "The last matches";
  return "Ended";
}
