// One tournament: its standings as they change, and the ways in and out.

/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { link } from "../base/site.js";
import { progressOf } from "../base/words.js";
import { send } from "../session/connection.js";
import { state, titleOf } from "../session/state.js";
import { chatPanel } from "./chat.js";
import { ask, button, heading, linkButton, pending, sharing } from "./parts.js";
import { FORMATS, scheduleOf } from "./tournament/formats.js";
import { standingsOf } from "./tournament/standings.js";

/** @type {Page} */
export default {
  open: (tournament) => send({ type: "follow_tournament", tournament }),
  view(tournament) {
    const { tournament: about, entered, player } = state;
    if (about?.id !== tournament.toLowerCase()) return [heading("Tournament"), pending({})];
    const [{ own, next }, format] = [about, FORMATS[about.format]];
    const [isIn, isOpen] = [entered?.id === about.id, about.state !== "ended"];
    const mayEnter = isOpen && !isIn && (own ? !own.eliminated : !about.closed);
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
    const summary = [
      h(
        "p",
        {},
        `${format?.title} · ${titleOf(about)} · `,
        h("b", {}, progressOf(about)),
        ` · ${about.player_count} entered`,
      ),
      about.when && h("p.faint", {}, scheduleOf(about)),
      next && linkButton("The next one", ["enter", next], { class: "primary", "data-key": "n" }),
      own &&
        (own.eliminated || !(isOpen || about.cancelled)) &&
        h("p.note", {}, `Your place: ${own.rank} of ${about.player_count}.`),
      isOpen && !own && about.closed && h("p.note", {}, "Its entries are closed. You can watch."),
      mayEnter &&
        button("Take part", () => send({ type: "enter", tournament }), {
          class: "primary large",
          "data-key": "Enter",
        }),
      isIn &&
        h(
          "p.note",
          {},
          about.up_next ??
            "You are in. Your next match opens by itself, and you can watch or play alone meanwhile.",
        ),
      isIn && button("Step out", () => send({ type: "step_out" }), { "data-key": "x" }),
      standingsOf(about),
      h("p.faint", {}, format?.rules),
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
