// One player's ghost, to look over and to fight.

/** @import { Page } from "../parts.js" */
import { h } from "../../base/dom.js";
import { boonList } from "../../games/arena/sheet.js";
import { playerPage } from "../../session/api.js";
import { create } from "../../session/places.js";
import { button, heading, linkButton, pending } from "../parts.js";
import { description, portrait } from "./champion.js";

/** @type {Page} */
export default {
  view(name) {
    const answer = playerPage(name);
    const title = heading(["The ghost of ", h("bdi", {}, name)]);
    if (!answer.data) return [title, pending(answer)];
    const { champion, online } = answer.data;
    const fight = () => create({ game: "arena", mode: "champions", options: { ghost: name } });
    const excuse = champion
      ? "This ghost is withheld."
      : "There is none, until they have ended a quest.";
    return h(
      "div.stack.narrow",
      {},
      title,
      champion && portrait({ ...champion, isGhost: true }),
      champion && !champion.withheld
        ? button("Fight the ghost", fight, { class: "primary large", "data-key": "Enter" })
        : h("p.note", {}, excuse),
      online &&
        linkButton("Challenge them in person", ["challenge", name, "champions"], {
          "data-key": "g",
        }),
      champion && [description(champion), boonList(champion.boons)],
    );
  },
};
