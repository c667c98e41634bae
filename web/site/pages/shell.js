// Finds the page for the address, and gives it the keys, the focus and the window's title.

/** @import { Page } from "./parts.js" */
import { isTyping, keepAwake, keyOf, pressButton } from "../base/device.js";
import { h, redraw } from "../base/dom.js";
import { askName, connect, connectAsUsual, listen } from "../session/connection.js";
import { addressOf, isAtLink, onBack, onNavigation, open, route } from "../session/navigation.js";
import { queue, state } from "../session/state.js";
import { button, closeDialog, heading, pending, showDialog } from "./parts.js";
import signIn from "./sign-in.js";

/** The script of each page, by its whole address or the first part of that. @type {Record<string, string>} */
const SCRIPTS = {
  ...{ hall: "hall", mode: "mode", table: "table", challenge: "challenge", account: "account" },
  ...{ match: "match", watch: "match", daily: "daily", moderate: "moderate" },
  ...{ tournaments: "tournaments", "new-tournament": "new-tournament", enter: "enter" },
  ...{ villages: "siege/map", raids: "siege/raids", scout: "siege/scout", editor: "siege/editor" },
  ...{ "mode/quest/solo": "quest/start", ghosts: "quest/ghosts", ghost: "quest/ghost" },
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
  if (isAtLink()) return waiting;
  const known = [route().join("/"), name].find((it) => Object.hasOwn(SCRIPTS, it));
  const page = load(SCRIPTS[known ?? "hall"]);
  return player || (name === "watch" && connection !== "connecting") ? page : waiting;
}

listen("welcome", () => {
  opened.address = "";
});
onBack(() => {
  const wasOpen = Boolean(state.dialog);
  closeDialog();
  return wasOpen;
});
onNavigation(() => {
  opened = { address: "", isFocused: false };
  // Someone who came only to watch needs a name for anything else.
  if (!state.player && state.connection === "open" && route()[0] !== "watch") connectAsUsual();
});

/** Each key that presses something on the screen. */
function showKeys() {
  const rows = [...document.querySelectorAll("[data-key]")].map((control) => {
    const named = control.querySelector("b") ?? control.firstChild;
    const name = control.getAttribute("aria-label") ?? named?.textContent;
    return h("li", {}, h("kbd", {}, control.getAttribute("data-key")?.split(" ")[0]), name);
  });
  showDialog("Keys", () => h("ul.keys", {}, rows));
}

addEventListener("keydown", (event) => {
  if (pressButton(event) || state.dialog) return;
  if (keyOf(event) === "?") showKeys();
  else currentPage().press?.(event);
});

/** Whether the player would lose a place by going to another page, which hangs up. */
const isEngaged = () => state.live?.isPlaying || state.table || state.entered || queue.get();

addEventListener("submit", ({ target }) => {
  if (target instanceof HTMLFormElement) target.target = isEngaged() ? "_blank" : "";
});

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.href.split("#")[0] === addressOf("hall")) {
    event.preventDefault();
    closeDialog();
    open(link.href);
  } else if (isEngaged()) link.target = "_blank";
});

/** The first screen has no need of them. @type {typeof import("./overlays.js").overlays | undefined} */
let overlays;
import("./overlays.js").then((script) => {
  overlays = script.overlays;
});

export function shell() {
  const [page, [, ...parts], { connection, challenges, live }] = [currentPage(), route(), state];
  const isOpen = page !== waiting && page !== signIn && connection === "open";
  if (isOpen && opened.address !== location.href) {
    opened.address = location.href;
    page.open?.(...parts);
  }
  // A match may begin at any moment.
  if (isEngaged()) load("match");
  const call = state.alerts.title && challenges[0] && `${challenges[0].from} challenges you`;
  const title = `${call || page.title?.() || state.hallName || "Play"} · Tiltyard`;
  if (page !== signIn && document.title !== title) document.title = title;
  document.body.classList.toggle("filled", Boolean(page.fills));
  keepAwake(Boolean((live && !live.outcome) || state.entered || queue.get()));
  /** A screen reader is taken to each new page's title. @param {HTMLElement} screen */
  const ref = (screen) => {
    const first = !opened.isFocused && !state.dialog && screen.querySelector("h1");
    if (!first) return;
    opened.isFocused = true;
    if (!isTyping()) first.focus({ preventScroll: true });
  };
  return [
    h("div.screen", { key: page === signIn ? "" : location.href, ref }, page.view(...parts)),
    overlays?.(isOpen && !page.fills),
  ];
}
