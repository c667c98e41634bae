// Choosing a class, a weapon and armor, in any of the duels.

/** @import { AnyScene } from "../../match/scene.js" */
/** @import { Loadout } from "./figure.js" */
import { h } from "../../base/dom.js";
import { stored } from "../../base/site.js";
import { spoken } from "../../base/words.js";
import { icon } from "../../draw/sprites.js";

/** @typedef {keyof Loadout} Part */

/** @type {Part[]} */
const PARTS = ["class", "weapon", "armor"];
const USUAL = { class: "fighter", weapon: "sword", armor: "chain" };

/** What the player has asked for, which holds from duel to duel. */
const wished = stored("localStorage", "loadout", /** @type {Partial<Loadout>} */ ({}));

/**
 * @param {AnyScene["memo"]} memo
 * @param {Part} part
 * @param {string | undefined} value
 */
function wish(memo, part, value) {
  memo.part = part;
  wished.set({ ...wished.get(), [part]: value });
}

/**
 * Every loadout that the classes allow.
 * @param {{ class: string, weapons: string[], armors: string[] }[]} classes
 */
export function loadoutsOf(classes) {
  return classes.flatMap((it) =>
    it.weapons.flatMap((weapon) => it.armors.map((armor) => ({ class: it.class, weapon, armor }))),
  );
}

/**
 * Of those allowed, the one most like what the player has asked for. Gear is better than none.
 * @template {Loadout} L
 * @param {L[]} allowed
 * @param {Loadout} usual
 * @returns {L | undefined}
 */
export function picked(allowed, usual = USUAL) {
  const wanted = { ...usual, ...wished.get() };
  /** @param {L} it */
  const likeness = (it) =>
    (it.class === wanted.class ? 16 : 0) +
    (it.weapon === wanted.weapon ? 8 : ({ staff: 2, none: 0 }[it.weapon] ?? 1)) +
    (it.armor === wanted.armor ? 4 : 0);
  return allowed.reduce((best, it) => (likeness(it) > likeness(best) ? it : best), allowed[0]);
}

/**
 * @param {Loadout[]} allowed
 * @param {Part} part
 * @param {Loadout} [like] Only those for its class.
 */
function valuesOf(allowed, part, like) {
  const own = allowed.filter((it) => !like || part === "class" || it.class === like.class);
  return [...new Set(own.map((it) => it[part]))];
}

/**
 * The arrows, as in the terminal: up and down for the row, left and right within it.
 * @param {string} key
 * @param {AnyScene} scene
 * @param {Loadout[]} allowed
 * @param {Loadout | undefined} current
 */
export function browse(key, { memo }, allowed, current) {
  const down = { ArrowUp: 2, w: 2, ArrowDown: 1, s: 1 }[key];
  const right = { ArrowLeft: -1, a: -1, ArrowRight: 1, d: 1 }[key];
  if (!current || !(down || right)) return false;
  const part = PARTS[(PARTS.indexOf(memo.part ?? "class") + (down ?? 0)) % 3];
  const values = valuesOf(allowed, part, current);
  const value = values.at((values.indexOf(current[part]) + (right ?? 0)) % values.length);
  wish(memo, part, value);
  return true;
}

/**
 * @param {AnyScene} scene
 * @param {object} terms
 * @param {Loadout[]} terms.allowed
 * @param {Loadout} terms.current
 * @param {(part: Part) => string} terms.describe The current one, after that part was changed.
 * @param {() => void} [terms.ready] Nothing, once the choice is made.
 * @param {string} [terms.label] The button's.
 * @param {Record<string, string>} [terms.keys] For a class, or such as `weapon sword`.
 */
export function picker({ memo, seat }, { allowed, current, describe, ready, label, keys = {} }) {
  /** @param {Part} part */
  const row = (part) => {
    const open = valuesOf(allowed, part, current);
    const options = valuesOf(allowed, part).map((value) => {
      const picture = {
        class: `${value}_${value === "wizard" ? "none" : "chain"}.stand`,
        weapon: value === "none" ? "icon.none" : `weapon.${value}`,
        armor: `icon.${value}`,
      }[part];
      const props = {
        "aria-pressed": current[part] === value,
        "data-key": keys[`${part} ${value}`],
        disabled: !ready || !open.includes(value),
        onclick: () => wish(memo, part, value),
      };
      return h("button", props, icon(picture, seat), spoken(value));
    });
    const look = `${part} ${part === (memo.part ?? "class") ? "marked" : ""}`;
    return h("div.options", { role: "group", "aria-label": spoken(part), class: look }, options);
  };
  const words = label ?? (ready ? "Ready" : "Waiting for your foe…");
  return h(
    "div.deck.picker",
    {},
    PARTS.map(row),
    h("p.about", { role: "status" }, describe(memo.part ?? "class")),
    h("button.primary", { disabled: !ready, onclick: ready, "data-key": "Enter" }, words),
  );
}
