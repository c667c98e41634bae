// For moderators: the reports, the players and the record of actions.

/** @import { ActionList, ListedAction, ListedPlayer, PlayerList } from "../../types/protocol" */
/** @import { Report, ReportLine, ReportList, Sanction } from "../../types/protocol" */
/** @import { Child } from "../base/dom.js" */
/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { loadStyles } from "../base/site.js";
import { count, spoken } from "../base/words.js";
import { askName, listen, send } from "../session/connection.js";
import { replace, route } from "../session/navigation.js";
import { state } from "../session/state.js";
import { followEnd } from "./chat.js";
import { ask, button, field, heading, options, pending } from "./parts.js";
import { orderButtons, person } from "./people.js";

await loadStyles("moderate");

/** What the hall has last listed. @type {{ reports?: ReportList, players?: PlayerList, actions?: ActionList }} */
let lists = {};
/** Where each page that has been turned to begins. The last is on show. */
let offsets = [0];
let search = "";
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

const currentTab = () => TABS.find(({ name }) => name === route()[1]) ?? TABS[0];
const isOpen = () => route()[0] === "moderate" && state.player?.moderator;

function refresh() {
  if (isOpen()) send(currentTab().request(offsets.at(-1) ?? 0));
  else lists = {};
}

/** @param {number} ms */
function refreshIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(refresh, ms);
}

/** @param {number[]} pages */
function turnTo(pages) {
  offsets = pages;
  scrollTo(0, 0);
  refresh();
}

listen("reports", (list) => {
  lists.reports = list;
  // A notice that leads here would only hide the list.
  state.notices = state.notices.filter(({ text }) => !text.endsWith("/moderate"));
  // The last of a page has been dismissed.
  if (list.offset >= list.total && offsets.length > 1) turnTo(offsets.slice(0, -1));
});
listen("players", (list) => {
  lists.players = list;
});
listen("actions", (list) => {
  lists.actions = list;
});
listen("account", refresh);
// A notice tells of each new report and each order. A kick or a ban takes a moment more to show.
listen("notice", () => {
  refresh();
  refreshIn(600);
});

/** @param {string} time */
const when = (time) =>
  new Date(time).toLocaleString([], {
    ...{ day: "numeric", month: "short", hour: "numeric", minute: "2-digit" },
    year: new Date(time).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
  });

/**
 * @param {string} word
 * @param {Sanction | null | undefined} sanction
 */
const sanctionMark = (word, sanction) =>
  sanction && h("small.lost", {}, word, sanction.until && ` until ${when(sanction.until)}`);

/** @param {ListedPlayer} player */
const marks = ({ online, moderator, ban, mute }) =>
  h(
    "span.marks",
    {},
    online && h("small.won", {}, "Online"),
    moderator && h("small", {}, "Moderator"),
    sanctionMark("Banned", ban),
    sanctionMark("Muted", mute),
  );

/**
 * Those that would do something.
 * @param {ListedPlayer} player
 */
function ordersFor({ name, online, ban, mute }) {
  const orders = [mute ? "unmute" : "mute", online ? "kick" : [], ban ? "unban" : "ban"];
  return orderButtons(name, orders.flat());
}

/** @param {Report} report */
function quotedChat({ id, player, lines }) {
  if (lines.length === 0) return h("p.faint", {}, "No chat of theirs came with it.");
  /** @type {Record<string, string>} */
  const places = { hall: "In the hall", match: "In a match", spectators: "Among spectators" };
  const caption = (/** @type {ReportLine | undefined} */ line) =>
    line && `${places[line.place]}, ${when(line.at)}`;
  const rows = lines.map((line, index) => [
    caption(line) !== caption(lines[index - 1]) && h("p.faint", {}, caption(line)),
    h(
      "p",
      { class: line.from === player.name && "reported" },
      h("b", {}, h("bdi", {}, line.from), ": "),
      h("bdi", {}, line.text),
    ),
  ]);
  const log = { role: "group", "aria-label": `The chat of report ${id}`, tabindex: 0 };
  return h("div.log", { ...log, ref: followEnd }, rows);
}

/** @param {Report} report */
function reportCard(report) {
  const { id, at, player, reporter, reason } = report;
  const dismiss = () =>
    ask(`Dismiss the report on ${player.name}?`, "It leaves every moderator's list.", [
      ["Dismiss it", () => send({ type: "dismiss_report", report: id }), { class: "primary" }],
    ]);
  return h(
    "li",
    { key: id },
    h("div.who", {}, h("h2", {}, person(player.name, player.program)), marks(player)),
    reason && h("p.reason", {}, h("bdi", {}, reason)),
    h(
      "p.faint",
      {},
      "By ",
      h("bdi", {}, reporter ?? "a deleted player"),
      ` · ${when(at)} · No. ${id}`,
    ),
    quotedChat(report),
    player.moderator
      ? h("p.faint", {}, "Only the host can act on a moderator.")
      : h("div.row", {}, ordersFor(player), button("Dismiss", dismiss)),
  );
}

/** @param {ListedPlayer} player */
function playerCard(player) {
  const { id, name, program, moderator, created_at, former_names = [], ban, mute } = player;
  const reason = ban?.reason ?? mute?.reason;
  return h(
    "li",
    { key: id },
    h("div.who", {}, h("h2", {}, person(name, program)), marks(player)),
    reason && h("p.reason", {}, h("bdi", {}, reason)),
    h(
      "p.faint",
      {},
      `Here since ${when(created_at)}`,
      former_names.map((former) => [" · Was ", h("bdi", {}, former)]),
    ),
    !moderator && h("div.row", {}, ordersFor(player)),
  );
}

/** @param {ListedAction} entry */
const actionCard = ({ id, at, actor, action, subject, detail, reason }) =>
  h(
    "li",
    { key: id },
    h("p", {}, h("b", {}, `${spoken(action)} `, h("bdi", {}, subject)), " ", h("bdi", {}, detail)),
    reason && h("p.reason", {}, h("bdi", {}, reason)),
    h("p.faint", {}, h("bdi", {}, spoken(actor)), ` · ${when(at)}`),
  );

/**
 * @param {Child[]} cards
 * @param {string} ifNone
 */
const cardList = (cards, ifNone) =>
  cards.length > 0 ? h("ul.entries", {}, cards) : h("p.note", {}, ifNone);

/**
 * @param {number} next Where the next page would begin.
 * @param {boolean} hasMore
 */
const pager = (next, hasMore) =>
  h(
    "div.row",
    {},
    offsets.length > 1 && button("Previous", () => turnTo(offsets.slice(0, -1))),
    hasMore && button("Next", () => turnTo([...offsets, next])),
  );

function reportsTab() {
  if (!lists.reports) return pending({});
  const { reports, offset, total } = lists.reports;
  const next = offset + reports.length;
  return [
    total > 0 && h("p.faint", {}, `${count(total, "open report")}. Each is kept for 30 days.`),
    cardList(reports.map(reportCard), "No report is waiting."),
    pager(next, next < total),
  ];
}

function playersTab() {
  const { players, more } = lists.players ?? {};
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const oninput = ({ currentTarget }) => {
    search = currentTarget.value;
    refreshIn(150);
  };
  const input = { type: "search", value: search, maxlength: 48, autocomplete: "off", oninput };
  return [
    field("Search by name", input),
    players ? cardList(players.map(playerCard), "No name has that in it.") : pending({}),
    more && h("p.faint", {}, "These are the last seen. Search for any others."),
  ];
}

function recordTab() {
  if (!lists.actions) return pending({});
  const { actions, offset, more } = lists.actions;
  return [
    cardList(actions.map(actionCard), "Nothing has been done yet."),
    pager(offset + actions.length, more),
  ];
}

/** @type {{ name: string, view: () => Child, request: (offset: number) => Parameters<typeof send>[0] }[]} */
const TABS = [
  { name: "reports", view: reportsTab, request: (offset) => ({ type: "list_reports", offset }) },
  { name: "players", view: playersTab, request: () => ({ type: "list_players", search }) },
  { name: "record", view: recordTab, request: (offset) => ({ type: "list_actions", offset }) },
];

const closed = () => [
  h("p.note", { role: "alert" }, "This page is for the hall's moderators, whom its host names."),
  button("Use another name", askName),
];

/** @type {Page} */
export default {
  title: () => "Moderate",
  open() {
    [lists, offsets] = [{}, [0]];
    refresh();
  },
  view() {
    const { name, view } = currentTab();
    const names = TABS.map((it) => /** @type {[string, string]} */ ([it.name, spoken(it.name)]));
    const tabs = options("What to show", names, name, (tab) => replace("moderate", tab));
    return h("div.stack.moderate", {}, heading("Moderate"), isOpen() ? [tabs, view()] : closed());
  },
};
