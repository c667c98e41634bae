// The tournaments that are open, and the last that were held.

/** @import { Tournaments } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { progressOf } from "../base/words.js";
import { addressOf } from "../session/navigation.js";
import { record } from "../session/records.js";
import { titleOf } from "../session/state.js";
import { heading, pending, way } from "./parts.js";

/** @type {Page} */
export default {
  view() {
    /** @type {{ data?: Tournaments, problem?: string, at: number }} */
    const answer = record("tournaments");
    const items = answer.data?.tournaments.map((it) => {
      const words = `${titleOf(it)} · ${it.player_count} entered · ${progressOf({ ...it, at: answer.at })}`;
      return h(
        "a.item",
        { key: it.id, href: addressOf("enter", it.id) },
        h("b", {}, h("bdi", {}, it.name)),
        h("span.faint", {}, words),
      );
    });
    return h(
      "div.stack.narrow",
      {},
      heading("Tournaments"),
      h(
        "p",
        {},
        "Come and go as you like. You are paired again as soon as you are free, and each win scores.",
      ),
      way("Start a tournament", ["new-tournament"], { class: "primary", "data-key": "n" }),
      items ? h("div.items", {}, items) : pending(answer),
    );
  },
};
