// The games' cards, in the hall and on the first screen.

/** @import { Child, Props } from "../base/dom.js" */
import { h } from "../base/dom.js";
import { addressOf } from "../session/navigation.js";
import { isSameMode, queue, state } from "../session/state.js";
import { poster } from "./parts.js";

/** In the order of the digits that choose them. */
const MENU = [
  ...["arena/tactical", "arena/classic", "siege/campaign", "maze/solo", "maze/race"],
  ...["arena/feint", "siege/raid", "quest/solo", "arena/champions"],
];

/**
 * @param {string[]} parts
 * @param {Child} picture
 * @param {string} title
 * @param {Child} words
 * @param {Props} props
 */
function card(parts, picture, title, words, props) {
  const text = [h("b", {}, title), h("span.faint", {}, words)];
  return h("a.card", { href: addressOf(...parts), ...props }, picture, text);
}

/** Whether someone else is in a mode's queue. @param {{ game: string, mode: string }} about */
export const hasWaitingPlayer = (about) =>
  state.hall?.waiting.some((it) => isSameMode(it, about)) && !isSameMode(about, queue.get());

/**
 * @param {import("../../types/protocol").GameMode} about
 * @param {Props} props
 */
function modeCard(about, props = {}) {
  const { game, mode, title, blurb } = about;
  const words = hasWaitingPlayer(about) ? h("b.won", {}, "Someone is waiting to play") : blurb;
  const key = MENU.indexOf(`${game}/${mode}`) + 1;
  return card(["mode", game, mode], poster(about), title, words, { "data-key": key, ...props });
}

export const questCard = () =>
  state.modes.filter((it) => it.game === "quest").map((it) => modeCard(it, { class: "featured" }));

/** All but the quest's, which stands by itself. */
export function modeCards() {
  const cards = state.modes.filter((it) => it.game !== "quest").map((it) => modeCard(it));
  const words = "The same maze for everyone, and one try.";
  return h(
    "div.modes",
    {},
    cards,
    card(["daily"], poster("daily"), "Daily maze", words, { "data-key": "y" }),
  );
}
