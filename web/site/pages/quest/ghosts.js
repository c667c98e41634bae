// The player's champion, the fights of its ghost, and the ghosts that can be fought.

/** @import { ChampionCard, ChampionPage, Champions, GhostFight } from "../../../types/protocol" */
/** @import { Page } from "../parts.js" */
import { h } from "../../base/dom.js";
import { link } from "../../base/site.js";
import { count } from "../../base/words.js";
import { coloursOf, icon } from "../../draw/sprites.js";
import { boonList } from "../../games/arena/sheet.js";
import { fetched, forgetAnswers, playerPage } from "../../session/api.js";
import { listen, send } from "../../session/connection.js";
import { addressOf, route } from "../../session/navigation.js";
import { state, tell } from "../../session/state.js";
import { heading, linkButton, pending } from "../parts.js";
import { person } from "../people.js";
import { description, portrait } from "./champion.js";

function see() {
  if (state.newGhostFights > 0) send({ type: "see_ghost_fights" });
  state.newGhostFights = 0;
}

listen("ghost_fought", () => {
  if (route()[0] !== "ghosts") return;
  see();
  forgetAnswers();
});
listen("ghost_set", ({ withheld }) =>
  tell(withheld ? "Your ghost is withheld." : "Your ghost walks again."),
);

/** @param {GhostFight} fight */
function row({ challenger, ghost_won, floor, replay }) {
  const result = ghost_won ? h("b.won", {}, "It beat") : h("b.lost", {}, "It did not beat");
  return h(
    "li",
    {},
    h("span", {}, result, " ", person(challenger), floor && ` on floor ${floor}`),
    replay && h("a.button", { href: link(`replays/${replay}`) }, "Watch"),
    linkButton("Answer", ["ghost", challenger]),
  );
}

/** @param {ChampionPage} champion */
function own(champion) {
  const { boons, fights, withheld } = champion;
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const onchange = ({ currentTarget }) =>
    send({ type: "set_ghost", withheld: currentTarget.checked });
  const box = h("input", { type: "checkbox", role: "switch", checked: withheld, onchange });
  return [
    portrait(champion),
    description(champion),
    boons.length > 0 &&
      h("details", {}, h("summary", {}, count(boons.length, "boon")), boonList(boons)),
    h("h2", {}, "Your ghost's fights"),
    fights.length > 0
      ? h("ul.rows", {}, fights.map(row))
      : h("p.faint", {}, "Nobody has fought it yet."),
    h("label.check", {}, box, "Withhold my ghost, so that nobody meets it"),
  ];
}

/** @param {ChampionCard} champion */
function item({ owner, name, boons, armor, colours, ...about }) {
  return h(
    "a.item.with-figure",
    { key: owner, href: addressOf("ghost", owner) },
    icon(`${about.class}_${armor}.stand`, coloursOf(colours)),
    h("b", {}, h("bdi", {}, owner)),
    h("span.faint", {}, " ", h("bdi", {}, name), ` · ${count(boons.length, "boon")}`),
  );
}

/** @type {Page} */
export default {
  open: see,
  view() {
    const name = state.player?.name ?? "";
    /** @type {{ data?: Champions, problem?: string }} */
    const all = fetched("champions");
    const mine = playerPage(name);
    const none = [
      h(
        "p",
        {},
        "You have no champion yet, and fight as a squire. The hero of your best quest will be your champion.",
      ),
      linkButton("Go on a quest", ["mode", "quest", "solo"], { class: "primary" }),
    ];
    const others = all.data?.champions.filter((it) => it.owner !== name);
    return [
      heading("Champions and ghosts"),
      h(
        "div.halves",
        {},
        h(
          "section.stack",
          {},
          mine.data ? (mine.data.champion ? own(mine.data.champion) : none) : pending(mine),
        ),
        h(
          "section",
          {},
          h("h2", {}, "Pick a ghost to fight"),
          others ? h("div.items", {}, others.map(item)) : pending(all),
        ),
      ),
    ];
  },
};
