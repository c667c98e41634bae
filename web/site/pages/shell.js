// What every screen shares: finding its page, and all that can show over any of them.

/** @import { Challenged } from "../../types/protocol" */
/** @import { Page } from "./parts.js" */
import { keepAwake, pressButton } from "../base/device.js";
import { h, redraw, signButton } from "../base/dom.js";
import { clock, spoken, TICK_MS } from "../base/words.js";
import { askName, connect, connectAsUsual, listen, send } from "../session/connection.js";
import { addressOf, onNavigation, open, route } from "../session/navigation.js";
import { create, enterQueue, join, leaveQueue } from "../session/places.js";
import { queue, state, titleOf } from "../session/state.js";
import { button, closeDialog, heading, pending, progressOf, way } from "./parts.js";
import { recordAgainst } from "./people.js";
import signIn from "./sign-in.js";

/** The script of each page, by the first part of its address. @type {Record<string, string>} */
const SCRIPTS = {
  ...{ hall: "hall", mode: "mode", table: "table", challenge: "challenge", account: "account" },
  ...{ match: "match", watch: "match", daily: "daily" },
  ...{ tournaments: "tournaments", "new-tournament": "new-tournament", enter: "enter" },
  ...{ villages: "siege/map", raids: "siege/raids", scout: "siege/scout", editor: "siege/editor" },
};

/** @type {Page} */
const waiting = { view: () => pending({}) };
/** A script cannot be asked for again, and after an upgrade the server no longer has it. @type {Page} */
const broken = {
  view: () => [
    heading("This screen did not load"),
    button("Load it again", () => location.reload(), { class: "primary" }),
  ],
};
/** @type {Page} */
const dismissed = {
  view() {
    const { code, message } = state.refusal;
    return h(
      "div.stack.narrow",
      {},
      h(
        "h1",
        {},
        code === "replaced"
          ? "You are playing somewhere else"
          : "The hall has closed your connection",
      ),
      h(
        "p",
        { role: "alert" },
        code === "replaced" ? "Your name is in use in another tab, or on another device." : message,
      ),
      button(code === "replaced" ? "Play here" : "Try again", () => connect(), {
        class: "primary large",
      }),
      button("Use another name", askName),
    );
  },
};

/** @type {Map<string, Page>} */
const pages = new Map();
/** The page that has been told that it is open, and whether it has taken the focus. */
let opened = { address: "", isFocused: true };

/** @param {string} script */
export function load(script) {
  if (!pages.has(script)) {
    pages.set(script, waiting);
    import(`./${script}.js`)
      .then(
        (loaded) => loaded.default,
        () => broken,
      )
      .then((page) => pages.set(script, page))
      .then(redraw);
  }
  return pages.get(script) ?? waiting;
}

function currentPage() {
  const [[name], { connection, player }] = [route(), state];
  if (connection === "dismissed") return dismissed;
  if (connection === "asking" || (!player && signIn.isBusy())) return signIn;
  if (/^(join|take|raid)$/.test(name)) return waiting;
  const page = load(Object.hasOwn(SCRIPTS, name) ? SCRIPTS[name] : "hall");
  return player || (name === "watch" && connection !== "dialing") ? page : waiting;
}

listen("welcome", () => {
  opened.address = "";
});
onNavigation(() => {
  opened = { address: "", isFocused: false };
  // Someone who came only to watch needs a name for anything else.
  if (!state.player && state.connection === "open" && route()[0] !== "watch") connectAsUsual();
});

addEventListener("keydown", (event) => {
  if (!pressButton(event) && !state.dialog) currentPage().press?.(event);
});

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.href.split("#")[0] === addressOf("hall")) {
    event.preventDefault();
    closeDialog();
    open(link.href);
  } else if (state.live?.isPlaying || state.entered || queue.get()) {
    // Leaving this page would hang up.
    link.target = "_blank";
  }
});

/** @param {Challenged} challenged */
function challengeCard({ from, code, options, challenge, ...about }) {
  /** @param {() => void} act */
  const answer = (act) => () => {
    state.challenges = state.challenges.filter((it) => it.code !== code);
    act();
  };
  const terms = [
    titleOf(about),
    ...Object.values(options ?? {}).map((it) => spoken(`${it}`)),
    challenge?.rated && "rated",
  ];
  return h(
    "section.offer",
    { key: code, role: "alert" },
    h(
      "p",
      {},
      h("b", {}, h("bdi", {}, from), " challenges you: "),
      terms.filter(Boolean).join(", "),
    ),
    challenge && h("p.faint", {}, recordAgainst(challenge)),
    h(
      "div.row",
      {},
      button(
        "Accept",
        answer(() => join(code)),
        { class: "primary" },
      ),
      challenge?.rated &&
        button(
          "Unrated",
          answer(() => join(code, true)),
        ),
      button(
        "Decline",
        answer(() => send({ type: "decline", code })),
      ),
    ),
  );
}

/** What the player is waiting for, while they are on other pages. */
function waits() {
  const [place, { entered }] = [queue.get(), state];
  if (place) {
    const { game, mode, programs, since } = place;
    const hasProgram = !programs && state.hall?.programs_waiting?.some((it) => it.mode === mode);
    return h(
      "section.wait",
      {},
      h(
        "p",
        {},
        h("b.waiting", {}, "Looking for a player"),
        ` ${titleOf(place)} · ${clock((Date.now() - since) / TICK_MS)}`,
      ),
      h(
        "div.row",
        {},
        button("Play a bot meanwhile", () => create({ game, mode, bot: "normal" })),
        hasProgram && button("Meet a program", () => enterQueue({ game, mode, programs: true })),
        button("Stop", leaveQueue),
      ),
    );
  }
  if (!entered || route()[0] === "enter") return;
  return h(
    "section.wait",
    {},
    h("p", {}, h("b", {}, h("bdi", {}, entered.name)), ` ${progressOf(entered)}`),
    way("Standings", ["enter", entered.id]),
  );
}

function dialog() {
  if (!state.dialog) return;
  const { title, view } = state.dialog;
  /** @param {HTMLDialogElement} element */
  const ref = (element) => element.open || element.showModal();
  /** A click beside it lands on the dialog itself, and one inside on its contents. @param {Event} event */
  const onclick = ({ target, currentTarget }) => target === currentTarget && closeDialog();
  const oncancel = () => {
    closeDialog();
    redraw();
  };
  const close = signButton("close", "Close", { onclick: closeDialog });
  // The focus goes to the title, so that a key meant for the match presses no button.
  const top = h(
    "div.heading",
    {},
    h("h2", { id: "asked", tabindex: -1 }, h("bdi", {}, title)),
    close,
  );
  return h(
    "dialog",
    { key: title, "aria-labelledby": "asked", ref, onclick, oncancel },
    h("div", {}, top, view()),
  );
}

export function shell() {
  const [page, [, ...parts], { connection, challenges, refusal, live }] = [
    currentPage(),
    route(),
    state,
  ];
  const isOpen = page !== waiting && page !== signIn && connection === "open";
  if (isOpen && opened.address !== location.href) {
    opened.address = location.href;
    page.open?.(...parts);
  }
  const call = state.alerts.title && challenges[0] && `${challenges[0].from} challenges you`;
  const title = `${call || page.title?.() || state.hallName || "Play"} · Tiltyard`;
  if (page !== signIn && document.title !== title) document.title = title;
  document.body.classList.toggle("filled", Boolean(page.fills));
  keepAwake(Boolean((live && !live.outcome) || state.entered || queue.get()));
  state.notices = state.notices.filter((it) => performance.now() < it.until);
  /** A screen reader is taken to each new page's title. @param {HTMLElement} screen */
  const ref = (screen) => {
    const first = !opened.isFocused && !state.dialog && screen.querySelector("h1");
    if (!first) return;
    opened.isFocused = true;
    first.focus({ preventScroll: true });
  };
  const isLost = connection === "lost" && !(live && !live.outcome);
  return [
    h("div.screen", { key: page === signIn ? "" : location.href, ref }, page.view(...parts)),
    isOpen && !page.fills && waits(),
    h(
      "div.notices",
      {},
      challenges.slice(0, 1).map(challengeCard),
      h(
        "div",
        { role: "status" },
        isLost && h("p.notice", {}, "Reconnecting… ", refusal.message),
        state.notices.map(({ text, isWarning }) =>
          h("p.notice", { key: text, class: isWarning && "bad" }, text),
        ),
      ),
    ),
    dialog(),
  ];
}
