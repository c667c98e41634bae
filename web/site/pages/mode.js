// One mode: what it is, its options, and each way to begin it.

/** @import { GameMode } from "../../types/protocol" */
/** @import { Child } from "../base/dom.js" */
/** @import { Page } from "./parts.js" */
import { h } from "../base/dom.js";
import { link } from "../base/site.js";
import { spoken } from "../base/words.js";
import { create, enterQueue } from "../session/places.js";
import { beatenIn, isSameMode, modeOf, queue } from "../session/state.js";
import { hasWaitingPlayer } from "./cards.js";
import { army, choicesOf, setting } from "./choices.js";
import { BOTS, hasLesson, nextBot, takeLesson } from "./ladder.js";
import { button, heading, linkButton, poster } from "./parts.js";

/** @param {GameMode} about */
function ways(about) {
  const { game, mode, seats, versus, rated, levels } = about;
  const [choices, split] = [choicesOf(about), army()];
  if (mode === "raid") {
    const raid = () => create({ game, mode, options: choices.options });
    return [
      linkButton("Pick a village", ["raids"], { class: "primary large", "data-key": "Enter" }),
      h(
        "div.row",
        {},
        button("Find me one", raid, { "data-key": "m" }),
        linkButton("Build yours", ["editor"], { "data-key": "e" }),
      ),
      choices.view(),
    ];
  }
  const counts = [2, 3, 4].filter((count) => count <= Math.max(2, seats.max));
  const size = setting(
    "Players",
    "seats",
    counts.map((count) => [count, `${count} players`]),
  );
  const together = {
    game,
    mode,
    seats: size.value,
    options: versus ? choices.options : { ...choices.options, split_army: split.value },
  };
  const hasGhosts = mode === "champions";
  const isNew = hasLesson(about) && !beatenIn(about);
  const bots = BOTS.map((bot) => {
    const isNext = versus && !isNew && !hasGhosts && bot === (nextBot(about) ?? "hard");
    const props = isNext ? { class: "primary", "data-key": "b Enter" } : {};
    const star =
      versus &&
      beatenIn(about)?.includes(bot) &&
      h("span", { role: "img", "aria-label": "beaten" }, " ★");
    return button([`${spoken(bot)} bot`, star], () => create({ ...together, bot }), props);
  });
  const isQueued = isSameMode(about, queue.get());
  const quick = isQueued ? "Looking…" : rated ? "Rated match" : "Quick match";
  return [
    choices.view(),
    seats.max > 2 && size.view(),
    hasGhosts &&
      linkButton("Fight a ghost", ["ghosts"], { class: "primary large", "data-key": "Enter" }),
    seats.min === 1 &&
      !hasGhosts &&
      button("Play alone", () => create({ game, mode, options: choices.options }), {
        class: "primary large",
        "data-key": "Enter",
      }),
    isNew &&
      button("Take the lesson", () => takeLesson(about), {
        class: "primary large",
        "data-key": "e Enter",
      }),
    levels.length > 0 && linkButton("The nine villages", ["villages"], { "data-key": "v" }),
    seats.max > 1 && [
      h("h2", {}, versus ? "Against the house" : "With a bot as your partner"),
      h("div.row", {}, bots),
      h("h2", {}, versus ? "Against a person" : "With a person"),
      h(
        "div.row",
        {},
        button("Invite a friend", () => create(together), { "data-key": "i" }),
        about.queue
          ? button(quick, () => enterQueue(about), { disabled: isQueued, "data-key": "m" })
          : linkButton("Challenge", ["challenge", "", mode], { "data-key": "g" }),
      ),
      hasWaitingPlayer(about) && h("p.won", {}, "Someone is waiting for an opponent now."),
    ],
    seats.max > 1 && !versus && split.view(),
    hasLesson(about) &&
      !isNew &&
      button("Take the lesson again", () => takeLesson(about), { "data-key": "e" }),
  ];
}

/**
 * @param {GameMode} about
 * @param {Child} picture
 * @param {Child} ways
 */
export function modePage(about, picture, ways) {
  const { game, mode, title, blurb, guide, seats } = about;
  // Among several players, only what has a queue is ranked.
  const board =
    (about.queue || seats.max === 1) &&
    h(
      "nav.tabs",
      { "aria-label": "Records" },
      h("a", { href: link(`leaderboards/${game}/${mode}`), "data-key": "l" }, "Leaderboard"),
    );
  return [
    heading(title),
    h(
      "div.halves",
      {},
      h("div.stack", {}, picture, h("p", {}, blurb), ways),
      h(
        "section",
        {},
        h("h2", {}, "How to play"),
        guide.map((words) => h("p", {}, words)),
        board,
      ),
    ),
  ];
}

/** @type {Page} */
export default {
  view(game, mode) {
    const about = modeOf({ game, mode });
    return about
      ? modePage(about, poster(about), ways(about))
      : heading("This hall has no such game");
  },
};
