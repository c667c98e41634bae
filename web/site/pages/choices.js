// The options that a player has set for each game, which hold from visit to visit.

/** @import { GameMode } from "../../types/protocol" */
import { h } from "../base/dom.js";
import { stored } from "../base/site.js";
import { spoken } from "../base/words.js";
import { options } from "./parts.js";

const all = stored(
  "localStorage",
  "choices",
  /** @type {Record<string, string | number | boolean>} */ ({}),
);

/** What a quest's hero is called, and wears. */
export const hero = stored(
  "localStorage",
  "hero",
  /** @type {{ name?: string, colours?: string }} */ ({}),
);

/**
 * @param {string} name
 * @param {string | number | boolean} value
 */
export const choose = (name, value) => all.set({ ...all.get(), [name]: value });

/**
 * @template {string | number | boolean} T
 * @param {string} label
 * @param {string} name
 * @param {[T, string][]} values The usual one comes first.
 */
export function setting(label, name, values) {
  const value = values.find(([it]) => it === all.get()[name])?.[0] ?? values[0][0];
  const view = () => options(label, values, value, (it) => choose(name, it));
  return { value, view };
}

/**
 * A mode's options as `create` takes them, and their controls.
 * @param {GameMode} mode
 */
export function choicesOf(mode) {
  const each = mode.options.map(({ option, label, values }) => {
    const { value, view } = setting(
      label,
      option,
      values.map((it) => [it.value, spoken(it.value)]),
    );
    const meaning = values.find((it) => it.value === value)?.meaning;
    return { option, value, view: () => [h("h2", {}, label), view(), h("p.faint", {}, meaning)] };
  });
  return {
    options: Object.fromEntries([
      ...each.map((it) => [it.option, it.value]),
      ...Object.entries(mode.game === "quest" ? hero.get() : {}),
    ]),
    view: () => each.map((it) => it.view()),
  };
}

/** For a siege with a partner. */
export const army = () =>
  setting("Army for two", "split_army", [
    [false, "One shared army"],
    [true, "Half each"],
  ]);
