// One tournament: its standings as they change, and the ways in and out.

/** @import { Standing } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { link } from "../base/site.js";
import { progressOf } from "../base/words.js";
import { send } from "../session/connection.js";
import { state, titleOf } from "../session/state.js";
import { chatPanel } from "./chat.js";
import { ask, button, heading, pending, sharing, way } from "./parts.js";
import { person } from "./people.js";

/** @param {Standing} standing */
function row({ rank, name, program, points, played, streak, out, playing }) {
  const isOwn = name === state.player?.name;
  return h(
    "tr",
    { key: name, class: isOwn && "own" },
    h("td.rank", {}, rank),
    h(
      "td",
      {},
      person(name, program),
      streak && h("b.won", { title: "On a streak" }, " ×2"),
      out && h("span.faint", {}, " out"),
    ),
    h("td.number", {}, playing && !isOwn ? way("Watch", ["match", playing]) : played),
    h("td.number", {}, h("b", {}, points)),
  );
}

/** @type {Page} */
export default {
  open: (tournament) => send({ type: "follow_tournament", tournament }),
  view(tournament) {
    const { tournament: about, entered, player } = state;
    if (about?.id !== tournament.toLowerCase()) return [heading("Tournament"), pending({})];
    const [{ standings, own }, isIn, isOpen] = [
      about,
      entered?.id === about.id,
      about.state !== "ended",
    ];
    const cancel = () =>
      ask(
        "Cancel the tournament?",
        "It ends for everyone, with no podium.",
        [
          [
            "Cancel it",
            () => send({ type: "cancel_tournament", tournament }),
            { class: "danger", "data-key": "y" },
          ],
        ],
        "Keep it",
      );
    const titles = ["Rank", "Player", "Played", "Points"].map((it, place) =>
      h("th", { class: place > 1 && "number" }, it),
    );
    const all = own && own.rank > standings.length ? [...standings, own] : standings;
    const summary = [
      h(
        "p",
        {},
        `${titleOf(about)} · `,
        h("b", {}, progressOf(about)),
        ` · ${about.player_count} entered`,
      ),
      isOpen &&
        !isIn &&
        button("Take part", () => send({ type: "enter", tournament }), {
          class: "primary large",
          "data-key": "Enter",
        }),
      isIn &&
        h(
          "p.note",
          {},
          "You are in. Your next match opens by itself, and you can watch or play alone meanwhile.",
        ),
      isIn && button("Step out", () => send({ type: "step_out" }), { "data-key": "x" }),
      all.length > 0 &&
        h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, all.map(row))),
      h("p.faint", {}, "A win is 2 points and a draw 1, doubled after two wins in a row."),
      isOpen && sharing(about.url ?? link(`tournaments/${about.id}`), about.name),
      isOpen &&
        (about.maker === player?.name || player?.moderator) &&
        button("Cancel the tournament", cancel),
    ];
    return [
      heading(h("bdi", {}, about.name)),
      h("div.columns", {}, h("div.stack", {}, summary), h("aside", {}, chatPanel())),
    ];
  },
};
