// The page that plays: joins the screen, the keyboard and a phone's controls to the socket.

/** @import { Closed, FromPage, Frontage, Screen } from "./wire.js" */
import { ring } from "./bell.js";
import { Buttons } from "./buttons.js";
import { copy } from "./clipboard.js";
import { Field } from "./field.js";
import { Grid } from "./grid.js";
import { listenToKeyboard } from "./keyboard.js";
import { names } from "./names.js";
import { element, interrupt, mention, say } from "./notices.js";
import { Pad } from "./pad.js";
import { Socket } from "./socket.js";
import { stored } from "./storage.js";
import { Thumbs } from "./thumbs.js";

/** How far from its target a tap may land, in pixels. */
const TAP_REACH = 20;

const { root: path = "", version = "", place: linked = "" } = document.body.dataset;
const root = new URL(path, location.href);
const identities = names(root);
const place = stored("sessionStorage", `tiltyard place ${root.pathname}`);
const otherTabs = new BroadcastChannel(`tiltyard ${root.pathname}`);
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
if (arrival?.type === "navigate" || !place.get()) place.set(linked);

/** @type {Frontage | undefined} */
let frontage;
/** @type {Set<string>} */
let keys = new Set();
let isPlaying = false;

const grid = new Grid(element("screen"));
let size = grid.fit(element("room").getBoundingClientRect());
const field = new Field(
  /** @type {HTMLInputElement} */ (element("field")),
  element("screen"),
  (message) => socket.send(message),
);
const thumbs = new Thumbs(act);
const pad = new Pad(element("pad"), thumbs);
const buttons = new Buttons({ left: element("aside"), right: element("actions") }, thumbs);
const socket = new Socket(root, {
  introduce: () => ({
    version,
    identities: identities.list(),
    place: String(place.get()),
    home: root.href,
    offset_minutes: -new Date().getTimezoneOffset(),
    ...size,
  }),
  receive(message) {
    if (message.type === "screen") show(message);
    if (message.type === "keep") identities.keep(message);
    if (message.type === "forget") identities.forget(message.player);
    if (message.type === "closed") explain(message);
  },
  lost: () =>
    stop(frontage ? "Connection lost. Reconnecting…" : "Cannot reach the hall. Trying again…"),
});

/** @param {FromPage} message */
function act(message) {
  if (message.type === "press") {
    copyIfAsked(message.key);
    field.follow();
  }
  socket.send(message);
}

/** @param {string} key */
async function copyIfAsked(key) {
  if (key !== frontage?.link?.copy_key || frontage.field) return;
  if (!(await copy(frontage.link.url)))
    mention("This browser would not copy the link. Select it instead.");
}

/** @param {Screen} screen */
function show(screen) {
  grid.update(screen);
  if (screen.say) say(screen.say);
  if (screen.frontage) offer(screen.frontage);
  if (isPlaying) return;
  isPlaying = true;
  interrupt("");
  field.follow();
  field.focus();
}

/** @param {Frontage} next */
function offer(next) {
  if (next.bells > (frontage?.bells ?? 0)) ring();
  frontage = next;
  keys = new Set(next.controls.flatMap((control) => control.buttons.map(({ key }) => key)));
  document.title = next.title;
  element("share").hidden = !(next.link && "share" in navigator);
  field.show(next.field);
  pad.offer(keys);
  buttons.show(next);
  place.set(next.place);
  const home = `${root.pathname}play`;
  if ((next.place !== linked || linked === "hall") && location.pathname !== home)
    history.replaceState(null, "", home);
}

/** @type {typeof interrupt} */
function stop(text, remedy) {
  isPlaying = false;
  interrupt(text, remedy);
}

function connect() {
  stop("Connecting…");
  socket.open();
}

/** @param {Closed} closed */
function explain({ why, text }) {
  const reload = () => location.reload();
  if (why === "replaced") {
    document.title = "Playing elsewhere · Tiltyard";
    otherTabs.postMessage("replaced");
    stop("You are playing in another tab, or somewhere else.", {
      label: "Play here",
      act: connect,
    });
  } else if (why === "refused") stop(text, { label: "Try again", act: connect });
  else if (frontage || arrival?.type !== "reload") reload();
  else stop(text, { label: "Try again", act: reload });
}

function refit() {
  const fitted = grid.fit(element("room").getBoundingClientRect());
  if (fitted.columns !== size.columns || fitted.rows !== size.rows)
    socket.send({ type: "size", ...fitted });
  size = fitted;
}

/** A phone's keyboard covers the window and does not resize it. */
function keepAboveKeyboard() {
  if (!visualViewport || Math.abs(visualViewport.scale - 1) > 0.01) return;
  Object.assign(document.body.style, {
    top: `${visualViewport.offsetTop}px`,
    height: `${visualViewport.height}px`,
  });
}

/** A move to another display changes the pixels, and no size. */
function followPixelRatio() {
  const changed = () => {
    refit();
    followPixelRatio();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
    once: true,
  });
}

listenToKeyboard(act, (event) => {
  const { key, shiftKey, target } = event;
  if (!isPlaying || field.takes(event)) return false;
  if (key === "Tab") return keys.has(key) && !shiftKey;
  return !(
    target instanceof Element &&
    target.matches("a, button") &&
    (key === "Enter" || key === " ")
  );
});

let reach = 0;
element("room").onpointerdown = ({ pointerType }) => {
  reach = pointerType === "mouse" ? 0 : TAP_REACH;
};
element("room").onclick = (event) => {
  const selection = getSelection();
  if (selection?.type === "Range" && element("screen").contains(selection.anchorNode)) return;
  field.focus();
  const target = event.target instanceof HTMLAnchorElement ? undefined : grid.target(event, reach);
  if (!target) return;
  // The screens write a key before what it does.
  copyIfAsked(target.words.split(" ")[0]);
  field.follow();
  socket.send({ type: "click", x: target.x, y: target.y });
};
for (const side of document.querySelectorAll("nav")) {
  // A button must not take the focus, which would close a phone's keyboard.
  side.onmousedown = (event) => event.preventDefault();
  side.oncontextmenu = (event) => event.preventDefault();
}
element("share").onclick = () => {
  const shared = frontage?.link?.url;
  navigator.share(shared?.includes(" ") ? { text: shared } : { url: shared }).catch(() => {});
};
element("dismiss").onclick = () => {
  element("notice").hidden = true;
  field.focus();
};
otherTabs.onmessage = () =>
  socket.isOpen && mention("This tab has taken over from your other one.");

// The icon's address is relative to the page's, which changes.
for (const link of document.querySelectorAll(/** @type {"link"} */ ("link[rel=icon]")))
  link.setAttribute("href", link.href);
new ResizeObserver(refit).observe(element("room"));
visualViewport?.addEventListener("resize", keepAboveKeyboard);
visualViewport?.addEventListener("scroll", keepAboveKeyboard);
followPixelRatio();
connect();
