// A player's name, and all that a tap on it offers.

import { h, submitting } from "../base/dom.js";
import { link } from "../base/site.js";
import { send } from "../session/connection.js";
import { state, tell } from "../session/state.js";
import { button, closeDialog, field, menu, showDialog, way } from "./parts.js";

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
function orders(name) {
  const give = submitting(({ order, length, reason }) => {
    const time = order === "mute" || order === "ban" ? length : "";
    send({ type: "chat", text: `/${order} "${name}" ${time} ${reason}` });
    closeDialog();
  });
  const all = ["Mute", "Kick", "Ban", "Unmute", "Unban"];
  return h(
    "details",
    {},
    h("summary", {}, "Moderate"),
    h(
      "form.stack",
      { onsubmit: give },
      h(
        "div.row",
        {},
        menu(
          "Order",
          "order",
          all.map((it) => [it.toLowerCase(), it]),
        ),
        menu("For", "length", [
          ["30m", "30 minutes"],
          ["2h", "2 hours"],
          ["1d", "A day"],
          ["7d", "A week"],
          ["forever", "Ever"],
        ]),
      ),
      field("Reason", { name: "reason", maxlength: 140 }),
      h("button.danger", {}, "Give the order"),
    ),
  );
}

/** @param {string} name */
function sheet(name) {
  const [{ player, live }, isMuted] = [state, state.muted.includes(name)];
  const isOther = player && player.name !== name;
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
    isOther && !live?.isPlaying && way("Challenge", ["challenge", name], { class: "primary" }),
    h("a.button", { href: profileOf(name) }, "Profile"),
    isOther && button(isMuted ? "Unmute" : "Mute", toggle),
    isOther && player.moderator && orders(name),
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
