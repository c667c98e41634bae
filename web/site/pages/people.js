// A player's name, and all that a tap on it offers.

import { h, submitting } from "../base/dom.js";
import { link } from "../base/site.js";
import { spoken } from "../base/words.js";
import { send } from "../session/connection.js";
import { state, tell } from "../session/state.js";
import { button, closeDialog, field, linkButton, menu, showDialog } from "./parts.js";

/** @param {string} name */
export const profileOf = (name) => link(`players/${encodeURIComponent(name)}`);

/**
 * @param {string} name
 * @param {boolean} muted
 */
export function mute(name, muted) {
  send({ type: "mute", name, muted });
}

/** @param {string} name */
function askReason(name) {
  const onsubmit = submitting(({ reason }) => {
    send({ type: "report", name, reason });
    closeDialog();
  });
  const input = { name: "reason", required: true, maxlength: 200, autocomplete: "off" };
  showDialog(`Report ${name}`, () =>
    h(
      "form.stack",
      { onsubmit },
      field("What happened?", input),
      h(
        "p.faint",
        {},
        "The moderators get this, your name, and what the player has said near you in the last hour. It is kept for 30 days. The player is not told.",
      ),
      h("button.primary", {}, "Send the report"),
    ),
  );
}

/** A moderator's commands. The server reads them from a line of chat. */
export const ORDERS = ["mute", "kick", "ban", "unmute", "unban"];

/** @type {[string, string][]} */
const LENGTHS = [
  ["30m", "30 minutes"],
  ["2h", "2 hours"],
  ["1d", "A day"],
  ["7d", "A week"],
  ["30d", "30 days"],
  ["forever", "Until it is lifted"],
];

/**
 * @param {string} name
 * @param {string} order
 */
function askOrder(name, order) {
  const onsubmit = submitting(({ length = "", reason }) => {
    // The colon keeps a reason such as "5 minutes of spam" from adding to the length.
    send({ type: "chat", text: `/${order} "${name}" ${length}: ${reason}` });
    closeDialog();
  });
  const lifts = order.startsWith("un");
  showDialog(`${spoken(order)} ${name}`, () =>
    h(
      "form.stack",
      { onsubmit },
      (order === "mute" || order === "ban") && menu("How long", "length", LENGTHS),
      field("Reason", { name: "reason", maxlength: 140, autocomplete: "off" }),
      h("p.faint", {}, "It goes on the record.", !lifts && " The player is told the reason."),
      h("button", { class: lifts ? "primary" : "danger" }, "Give the order"),
    ),
  );
}

/**
 * @param {string} name
 * @param {string[]} orders
 */
export const orderButtons = (name, orders) =>
  orders.map((order) => button(spoken(order), () => askOrder(name, order), { key: order }));

/** @param {string} name */
function sheet(name) {
  const [{ player, live }, isMuted] = [state, state.muted.includes(name)];
  const isOther = player && player.name !== name;
  // A moderator's Mute is for the whole hall, as in chat.
  const silence = player?.moderator ? "ignore" : "mute";
  const toggle = () => {
    mute(name, !isMuted);
    tell(
      isMuted
        ? `${name} is heard again.`
        : `${name} is muted. Your account lists whom you have muted.`,
    );
    closeDialog();
  };
  return h(
    "div.stack",
    {},
    isOther &&
      !live?.isPlaying &&
      linkButton("Challenge", ["challenge", name], { class: "primary" }),
    h("a.button", { href: profileOf(name) }, "Profile"),
    isOther &&
      h(
        "div.row",
        {},
        button(spoken(isMuted ? `un${silence}` : silence), toggle),
        button("Report", () => askReason(name)),
      ),
    isOther &&
      player.moderator && [
        h("p.faint", {}, "As a moderator, for the whole hall:"),
        [ORDERS.slice(0, 3), ORDERS.slice(3)].map((row) =>
          h("div.row", {}, orderButtons(name, row)),
        ),
      ],
  );
}

/**
 * @param {string} name
 * @param {boolean} [isProgram]
 */
export function person(name, isProgram) {
  const open = () => showDialog(name, () => sheet(name));
  return button([h("bdi", {}, name), isProgram && " [program]"], open, { class: "name" });
}

/** @param {import("../../types/protocol").Terms} terms */
export function recordAgainst({ opponent, wins, losses, draws }) {
  if (wins + losses + draws === 0) return `You and ${opponent} have never met in this game.`;
  return `Against ${opponent} in this game: won ${wins}, lost ${losses}, drawn ${draws}.`;
}
