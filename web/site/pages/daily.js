// The daily maze: today's one try, and its board.

/** @import { DailyBoard } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { link } from "../base/site.js";
import { fetched } from "../session/api.js";
import { send } from "../session/connection.js";
import { create } from "../session/places.js";
import { modeOf, state } from "../session/state.js";
import { button, copyText, heading, linkButton, pending, poster } from "./parts.js";
import { person } from "./people.js";

const PRACTICE = { game: "maze", mode: "solo", options: { difficulty: "dark" } };

/**
 * A day's board, with the player's own entry.
 * @param {string} date With none, it is whichever day it now is.
 * @returns {{ data?: DailyBoard, problem?: string }}
 */
export const dailyBoard = (date = "") =>
  fetched(
    `daily/maze?limit=30&date=${date}&player=${encodeURIComponent(state.player?.name ?? "")}`,
  );

/**
 * The player's place, and a button that copies it in a line which spoils nothing.
 * @param {DailyBoard} board
 */
export function dailyPlace({ own, streak, player_count, date }) {
  if (!own) return;
  const place = `${own.value} points, rank ${own.rank} of ${player_count}, streak ${streak ?? 1}`;
  const copy = () => copyText(`Tiltyard's daily maze, ${date}: ${place}. ${link("daily")}`, "line");
  return {
    words: `Your run: ${place}.`,
    share: button("Copy a line to share", copy, { "data-key": "c" }),
  };
}

/** @type {Page} */
export default {
  view() {
    const answer = dailyBoard();
    const { data: board } = answer;
    if (!board) return [heading("Daily maze"), pending(answer)];
    const [place, saved] = [dailyPlace(board), state.parked.find((it) => it.day === board.date)];
    const first = { class: "primary large", "data-key": "Enter" };
    const begin = () => send({ type: "daily", game: board.game });
    const rows = board.entries.map(({ rank, name, value }) =>
      h("tr", {}, h("td.rank", {}, rank), h("td", {}, person(name)), h("td.number", {}, value)),
    );
    return [
      heading("Daily maze"),
      h(
        "div.halves",
        {},
        h(
          "div.stack",
          {},
          poster("daily"),
          h(
            "p",
            {},
            "Everyone gets the same dark maze, and one try. Meet all five monsters, and listen for the stalkers. A new one opens at midnight UTC.",
          ),
          place && [h("p.note", {}, place.words), place.share],
          !place &&
            (saved
              ? linkButton("Continue your run", ["match", saved.match], first)
              : button("Begin today's run", begin, first)),
          button("Practise in another dark maze", () => create(PRACTICE), { "data-key": "e" }),
        ),
        h(
          "section",
          {},
          !place && [
            h("h2", {}, "How to play"),
            modeOf(PRACTICE)?.guide.map((it) => h("p", {}, it)),
          ],
          h("h2", {}, board.date),
          rows.length > 0
            ? h("table", {}, h("tbody", {}, rows))
            : h("p.faint", {}, "No run yet. Be the first."),
          h(
            "nav.tabs",
            { "aria-label": "Records" },
            h("a", { href: link("daily") }, "Earlier days"),
          ),
        ),
      ),
    ];
  },
};
