// The hall: one way to play at once, the games, and who is here.

/** @import { Parked } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { isTouchScreen } from "../base/device.js";
import { h, submitting } from "../base/dom.js";
import { link } from "../base/site.js";
import { count, namesOf, timePlayed } from "../base/words.js";
import { addressOf } from "../session/navigation.js";
import { create, enterQueue, join } from "../session/places.js";
import { modeOf, queue, state, titleOf } from "../session/state.js";
import { modeCards, questCard } from "./cards.js";
import { chatPanel } from "./chat.js";
import { suggestion } from "./ladder.js";
import { button, closeDialog, field, linkButton, poster, showDialog } from "./parts.js";
import { person } from "./people.js";

/** The duel that the player last played, or else the one that suits their device. */
function usualDuel() {
  const last = state.progress.map(modeOf).find((it) => it?.rated);
  return last ?? modeOf({ game: "arena", mode: isTouchScreen.matches ? "feint" : "tactical" });
}

/** A person who is waiting comes before any bot. */
function firstChoice() {
  const [waiting, duel] = [!queue.get() && state.hall?.waiting[0], usualDuel()];
  if (waiting)
    return { words: `Someone is waiting: ${titleOf(waiting)}`, act: () => enterQueue(waiting) };
  return (
    suggestion(duel) ?? {
      words: `A quick match: ${duel?.title}`,
      act: () => duel && enterQueue(duel),
    }
  );
}

function invite() {
  const choices = state.modes
    .filter((it) => it.seats.max > 1)
    .map(({ game, mode, title }) => {
      const open = () => create({ game, mode, seats: 2 });
      return button(
        title,
        open,
        mode === usualDuel()?.mode ? { class: "primary", "data-key": "Enter" } : {},
      );
    });
  showDialog("Invite a friend to", () => h("div.stack", {}, choices));
}

function askCode() {
  const onsubmit = submitting(({ code }) => {
    closeDialog();
    // A link, a command, or the code alone.
    join(code.match(/join[ /]+([\w-]+)\S*\s*$/i)?.[1] ?? code);
  });
  const input = {
    name: "code",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    autofocus: true,
  };
  showDialog("Join a table", () =>
    h("form.stack", { onsubmit }, field("Code or link", input), h("button.primary", {}, "Join")),
  );
}

/** @param {Parked} parked */
function save({ match, tick, day, slot, ...about }) {
  const kind = {
    level: "one village",
    village: "your own village",
    lesson: "the lesson",
    take_over: "taken over",
  }[slot ?? ""];
  const title = day ? "Daily maze" : titleOf(about) + (kind ? `, ${kind}` : "");
  return item(addressOf("match", match), `Continue: ${title}`, timePlayed(tick));
}

/**
 * @param {string} href
 * @param {string} title
 * @param {string} words
 */
const item = (href, title, words) =>
  h("a.item", { href }, h("b", {}, h("bdi", {}, title)), h("span.faint", {}, words));

function news() {
  const { parked, newRaids, newGhostFights, hall, entered } = state;
  const cup = !entered && hall?.tournament;
  return h(
    "div.items",
    {},
    state.player?.moderator &&
      item(addressOf("moderate"), "Moderate", "Reports, players and the record"),
    parked.map(save),
    newRaids > 0 &&
      item(
        addressOf("raids"),
        `${count(newRaids, "raid")} on your village`,
        "Watch them, and take revenge",
      ),
    newGhostFights > 0 &&
      item(
        addressOf("ghosts"),
        `Your ghost has had ${count(newGhostFights, "fight")}`,
        "Watch, and answer",
      ),
    cup &&
      item(
        addressOf("enter", cup.id),
        cup.name,
        `A tournament: ${titleOf(cup)}, ${cup.player_count} entered${cup.when ? `. ${cup.when}` : ""}`,
      ),
  );
}

function company() {
  const { online = [], programs = [], online_count = 0, matches = [] } = state.hall ?? {};
  const live = matches
    .slice(0, 6)
    .map((it) => item(addressOf("match", it.id), namesOf(it.players), `Watch: ${titleOf(it)}`));
  return [
    h("h2", {}, `Online: ${online_count}`),
    h(
      "div.people",
      {},
      online.map((name) => h("span", { key: name }, person(name, programs.includes(name)))),
    ),
    live.length > 0 && [h("h2", {}, "Live now"), h("div.items", {}, live)],
  ];
}

/** @type {Page} */
export default {
  view() {
    const { words, act } = firstChoice();
    const main = [
      h(
        "section.hero",
        {},
        poster("hall"),
        h(
          "h1",
          { tabindex: -1 },
          state.hallName || ["Welcome, ", h("bdi", {}, state.player?.name)],
        ),
        h(
          "div.stack.narrow",
          {},
          button(["Play now", h("small", {}, " ", words)], act, {
            class: "primary large",
            "data-key": "x Enter",
          }),
          h(
            "div.row",
            {},
            button("Invite a friend", invite, { "data-key": "i" }),
            button("Join by code", askCode, { "data-key": "j" }),
          ),
        ),
      ),
      state.arrival.isDead && h("p.note", { role: "alert" }, state.arrival.notice),
      news(),
      questCard(),
      h(
        "nav.tabs.more",
        { "aria-label": "More in the hall" },
        linkButton("Tournaments", ["tournaments"], { "data-key": "t" }),
        linkButton("Challenge", ["challenge"], { "data-key": "g" }),
        linkButton("Your account", ["account"], { "data-key": "p" }),
        h("a", { href: link("replays"), "data-key": "r", hidden: true }, "Replays"),
        h("a", { href: link("leaderboards"), "data-key": "l", hidden: true }, "Boards"),
      ),
      h("h2", {}, "The games"),
      modeCards(),
      h("p.for-keys.faint", {}, "On any screen, ? shows its keys."),
    ];
    return h("div.columns", {}, h("div", {}, main), h("aside", {}, company(), chatPanel()));
  },
};
