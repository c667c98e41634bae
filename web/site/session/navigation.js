// Each screen has an address after `play#/`, so that Back, Forward and a reload all work.

import { redraw } from "../base/dom.js";
import { link, root } from "../base/site.js";

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The page's name, and then its arguments. Those of a link such as `/join/CODE` count too. */
export function route() {
  const path = location.pathname.slice(root.pathname.length).replace(/^play\/?/, "");
  const [page, ...rest] = (path || location.hash.slice(2)).split("/").map(decoded);
  return [page || "hall", ...rest];
}

/** Whether the address is a link that asks the hall for something, and is then spent. */
export const isAtLink = () => ["join", "take", "raid"].includes(route()[0]);

/** @param {(string | number)[]} parts */
export function addressOf(...parts) {
  return link(parts[0] === "hall" ? "play" : `play#/${parts.map(encodeURIComponent).join("/")}`);
}

/** How many of this client's screens lie behind this one. */
const depth = () => Number(history.state?.depth ?? 0);
/** @type {(() => void)[]} */
const listeners = [];
/** @type {(() => boolean)[]} */
const closers = [];
let shown = { depth: depth(), address: location.href };
/** The client is going back by itself. */
let isLeaving = false;

function changed() {
  [shown, isLeaving] = [{ depth: depth(), address: location.href }, false];
  for (const listener of listeners) listener();
  redraw();
}

/** @param {() => void} listener */
export const onNavigation = (listener) => listeners.push(listener);

/** @param {() => boolean} close It says whether Back has closed something, and so goes no further. */
export const onBack = (close) => closers.push(close);

addEventListener("popstate", () => {
  // An address that was typed, or a plain link, has no state yet.
  if (!history.state) history.replaceState({ depth: shown.depth + 1 }, "");
  if (isLeaving || depth() >= shown.depth || !closers.some((close) => close())) return changed();
  history.pushState({ depth: depth() + 1 }, "", shown.address);
  shown.depth = depth();
  redraw();
});
history.replaceState({ ...history.state, depth: depth() }, "");

// The server's links are relative, and would follow the address as it changes.
for (const element of document.querySelectorAll("[href], [action]")) {
  const name = element.hasAttribute("href") ? "href" : "action";
  if (!element.matches("[rel$=sheet], [rel$=preload]"))
    element.setAttribute(name, Reflect.get(element, name));
}

/** @param {string} address */
export function open(address) {
  if (address === location.href) return;
  history.pushState({ depth: depth() + 1 }, "", address);
  scrollTo(0, 0);
  changed();
}

/** @param {(string | number)[]} parts */
export const go = (...parts) => open(addressOf(...parts));

/**
 * In place of this screen, so that Back passes over it.
 * @param {(string | number)[]} parts
 */
export function replace(...parts) {
  history.replaceState({ depth: depth() }, "", addressOf(...parts));
  changed();
}

/** Never out of the client: from its first screen, it leads to the hall. */
export function back() {
  if (depth() === 0) return replace("hall");
  isLeaving = true;
  history.back();
}
