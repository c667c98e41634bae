// The villages that can be raided, and the raids on the player's own.

/** @import { Raid, Village, Villages } from "../../../types/protocol" */
/** @import { Page } from "../parts.js" */
import { h } from "../../base/dom.js";
import { link } from "../../base/site.js";
import { count } from "../../base/words.js";
import { fetched } from "../../session/api.js";
import { send } from "../../session/connection.js";
import { addressOf } from "../../session/navigation.js";
import { state } from "../../session/state.js";
import { heading, linkButton, pending } from "../parts.js";
import { person } from "../people.js";

/**
 * @param {Raid} raid
 * @param {Villages} all
 */
function row({ attacker, stars, replay }, { villages }) {
  return h(
    "li",
    {},
    h("span", {}, person(attacker), ` took ${count(stars, "star")}`),
    replay && h("a.button", { href: link(`replays/${replay}`) }, "Watch"),
    villages.some((it) => it.owner === attacker) && linkButton("Revenge", ["scout", attacker]),
  );
}

/** @type {Page} */
export default {
  open() {
    if (state.newRaids > 0) send({ type: "see_raids" });
    state.newRaids = 0;
  },
  view() {
    /** @type {{ data?: Villages, problem?: string }} */
    const answer = fetched("villages");
    const [all, name] = [answer.data, state.player?.name ?? ""];
    if (!all) return [heading("Raids"), pending(answer)];
    /** @type {{ data?: Village }} */
    const { data: own } = all.villages.some((it) => it.owner === name)
      ? fetched(`villages/${encodeURIComponent(name)}`)
      : {};
    const items = all.villages.map(({ owner, name, raid_count, stars_lost }) => {
      const words = [
        h("bdi", {}, owner),
        ` · ${count(raid_count, "raid")}, ${count(stars_lost, "star")} lost`,
      ];
      return h(
        "a.item",
        { key: owner, href: addressOf("scout", owner) },
        h("b", {}, h("bdi", {}, name)),
        h("span.faint", {}, words),
      );
    });
    return [
      heading("Raids"),
      h(
        "div.halves",
        {},
        h(
          "section.stack",
          {},
          h("h2", {}, "Your village"),
          own &&
            h(
              "p",
              {},
              h("bdi", {}, own.name),
              own.raids.length > 0 ? " has been raided:" : " has not been raided yet.",
            ),
          own &&
            h(
              "ul.rows",
              {},
              own.raids.slice(0, 10).map((it) => row(it, all)),
            ),
          linkButton(own ? "Edit your village" : "Build your village", ["editor"], {
            "data-key": "e",
          }),
        ),
        h("section", {}, h("h2", {}, "Pick one to raid"), h("div.items", {}, items)),
      ),
    ];
  },
};
