// The tournaments that are open, and the last that were held.

/** @import { Tournaments } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { link } from "../base/site.js";
import { progressOf } from "../base/words.js";
import { fetched } from "../session/api.js";
import { addressOf } from "../session/navigation.js";
import { titleOf } from "../session/state.js";
import { heading, linkButton, pending } from "./parts.js";
import { FORMATS, scheduleOf } from "./tournament/formats.js";

/** @type {Page} */
export default {
  view() {
    /** @type {{ data?: Tournaments, problem?: string, at: number }} */
    const answer = fetched("tournaments");
    const items = answer.data?.tournaments.map((it) => {
      const words = `${FORMATS[it.format]?.title} · ${titleOf(it)} · ${it.player_count} entered · ${progressOf({ ...it, at: answer.at })}`;
      return h(
        "a.item",
        { key: it.id, href: addressOf("enter", it.id) },
        h("b", {}, h("bdi", {}, it.name)),
        h("span.faint", {}, words),
        it.when && h("span.faint", {}, scheduleOf(it)),
      );
    });
    return h(
      "div.stack.narrow",
      {},
      heading("Tournaments"),
      linkButton("Start a tournament", ["new-tournament"], { class: "primary", "data-key": "n" }),
      items ? h("div.items", {}, items) : pending(answer),
      h("a.button", { href: link("tournaments.ics") }, "Calendar feed"),
    );
  },
};
