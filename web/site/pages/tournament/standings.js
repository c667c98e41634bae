// A tournament's standings: a table, a round robin's cross-table, or a knockout's bracket.

/** @import { Pairing, Standing, Tournament } from "../../../types/protocol" */
import { h } from "../../base/dom.js";
import { loadStyles } from "../../base/site.js";
import { addressOf } from "../../session/navigation.js";
import { state } from "../../session/state.js";
import { linkButton } from "../parts.js";
import { person } from "../people.js";

await loadStyles("tournament");

/** @type {Record<string, string>} */
const NOTES = { playing: "playing", on_seed: "on seed", walkover: "walkover", bye: "bye" };
/** By their number of pairings. @type {Record<number, string>} */
const ROUNDS = { 1: "Final", 2: "Semi-finals", 4: "Quarter-finals" };

/** @param {string | null | undefined} name */
const isOwn = (name) => name === state.player?.name;
/** @param {string} label */
const scrolled = (label) => ({ tabindex: 0, role: "group", "aria-label": label });

/**
 * Only a live match is a link, since a replay's page would take an entrant out of the hall.
 * @param {Pairing} pairing
 */
const liveLink = ({ state, match, players }) =>
  state === "playing" && match && !players.some(isOwn) ? addressOf("match", match) : undefined;

/**
 * @param {Standing} own
 * @param {Standing} other
 * @param {Pairing[]} pairings
 */
function cell(own, other, pairings) {
  const pairing = pairings.find(({ players }) =>
    [own, other].every((it) => players.includes(it.name)),
  );
  if (own === other || !pairing) return h("td", { "data-score": "own" });
  const hasWon = pairing.winner === pairing.players.indexOf(own.name);
  /** @type {Record<string, string>} */
  const scores = {
    playing: "●",
    played: hasWon ? "2" : pairing.winner === undefined ? "1" : "0",
    walkover: hasWon ? "+" : "-",
  };
  const [score = "", href] = [scores[pairing.state], liveLink(pairing)];
  return h("td", { "data-score": score }, href ? h("a", { href }, score) : score);
}

/** @param {Tournament} about */
function table({ standings, own, pairings = [], state: stage }) {
  const all = own && !standings.some((it) => isOwn(it.name)) ? [...standings, own] : standings;
  // A large round robin comes with only the player's own pairings.
  const isCrossed = all.length > 1 && 2 * pairings.length >= all.length * (all.length - 1);
  const against = isCrossed ? all : [];
  /** @param {Standing} standing */
  const row = (standing) => {
    const { rank, name, program, points, played, streak, out, playing } = standing;
    return h(
      "tr",
      { key: name, class: isOwn(name) && "own" },
      h("td.rank", {}, rank),
      h(
        "td",
        {},
        person(name, program),
        streak && h("b.won", { title: "On a streak" }, " ×2"),
        out && stage === "running" && h("span.faint", {}, " out"),
      ),
      !isCrossed &&
        h(
          "td.number",
          {},
          playing && !isOwn(name) ? linkButton("Watch", ["match", playing]) : played,
        ),
      h("td.number", {}, h("b", {}, points)),
      against.map((other) => cell(standing, other, pairings)),
    );
  };
  const titles = [
    ["Rank", "Player"].map((it) => h("th", {}, it)),
    !isCrossed && h("th.number", {}, "Played"),
    h("th.number", {}, "Points"),
    against.map((it) => h("th.against", {}, h("bdi", {}, it.name))),
  ];
  return h(
    "div.wide",
    { class: isCrossed && "cross", ...scrolled("Standings") },
    h("table", {}, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, all.map(row))),
  );
}

/** @param {Pairing} pairing */
function tie(pairing) {
  const names = pairing.players.map((name, side) =>
    h("span", { class: pairing.winner === side && "through" }, h("bdi", {}, name)),
  );
  const props = { href: liveLink(pairing), class: pairing.players.some(isOwn) && "own" };
  return h(
    "li",
    { "data-state": pairing.state },
    h("a.tie", props, names, h("small", {}, NOTES[pairing.state])),
  );
}

/** @param {Pairing[]} pairings */
function bracket(pairings) {
  const rounds = [...new Set(pairings.map((it) => it.round))].map((round) => {
    const ties = pairings.filter((it) => it.round === round);
    return h(
      "section",
      { "data-ties": ties.length },
      h("h2", {}, ROUNDS[ties.length] ?? `Last ${2 * ties.length}`),
      h("ol", {}, ties.map(tie)),
    );
  });
  const [final] = pairings.slice(-1);
  const victor = final.winner !== undefined && final.players[final.winner ?? 0];
  return [
    victor && h("p.victor", {}, "★ ", h("bdi", {}, victor), " wins"),
    h("div.wide.bracket", scrolled("Bracket"), rounds),
  ];
}

/** @param {Tournament} about */
export function standingsOf(about) {
  if (about.format === "knockout" && about.pairings) return bracket(about.pairings);
  return about.standings.length > 0 && table(about);
}
