// The parts that the pages are made of.

/** @import { Child, Props } from "../base/dom.js" */
import { copy, isTouchScreen } from "../base/device.js";
import { h, signButton } from "../base/dom.js";
import { assets } from "../base/site.js";
import { addressOf, back } from "../session/navigation.js";
import { state, tell, warn } from "../session/state.js";

/**
 * The default export of a page's script.
 * @typedef {object} Page
 * @property {(...parts: string[]) => Child} view It is given the rest of the address.
 * @property {(...parts: string[]) => void} [open] When it is opened, and after each welcome.
 * @property {(event: KeyboardEvent) => void} [press] For a key that is no button's.
 * @property {() => string} [title] The window's.
 * @property {boolean} [fills] It takes the whole window, without the site's header.
 */

/**
 * A page's title, with the way back.
 * @param {Child} title
 * @param {Child[]} more
 */
export function heading(title, ...more) {
  const backButton = signButton("back", "Back", { onclick: back, "data-key": "Escape" });
  return h("div.heading", {}, backButton, h("h1", { tabindex: -1 }, title), more);
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {Props} props
 */
export const button = (label, onclick, props = {}) =>
  h("button", { type: "button", onclick, ...props }, label);

/**
 * A link to another of the client's screens, which looks like a button.
 * @param {Child} label
 * @param {(string | number)[]} parts
 * @param {Props} props
 */
export const linkButton = (label, parts, props = {}) =>
  h("a.button", { href: addressOf(...parts), ...props }, label);

/** @param {string | { game: string, mode: string }} subject */
export function poster(subject) {
  const name = typeof subject === "string" ? subject : `${subject.game}/${subject.mode}`;
  return h("img", {
    src: new URL(`pictures/${name}.png`, assets).href,
    width: 160,
    height: 80,
    alt: "",
  });
}

/**
 * One of a few values, side by side.
 * @template T
 * @param {string} label
 * @param {[T, Child][]} values
 * @param {T} current
 * @param {(value: T) => unknown} choose
 */
export function options(label, values, current, choose) {
  const each = values.map(([value, words]) =>
    button(words, () => choose(value), { "aria-pressed": value === current }),
  );
  return h("div.segments", { role: "group", "aria-label": label }, each);
}

/**
 * @param {string} label
 * @param {Props} props
 */
export const field = (label, props) => h("label.field", {}, label, h("input", props));

/** @param {HTMLInputElement} input @param {boolean} isNew */
export const focus = (input, isNew) => isNew && input.focus({ preventScroll: true });
/** A phone's keyboard would hide the page before it has been read. */
export const focusForKeys = isTouchScreen.matches ? undefined : focus;

/**
 * @param {string} label
 * @param {string} name
 * @param {[string | number, string][]} values
 * @param {string | number} [usual]
 */
export function menu(label, name, values, usual) {
  const each = values.map(([value, words]) =>
    h("option", { value, selected: value === usual }, words),
  );
  return h("label.field", {}, label, h("select", { name }, each));
}

/**
 * @param {string} title
 * @param {() => Child} view
 */
export function showDialog(title, view) {
  state.dialog = { title, view };
}

export function closeDialog() {
  state.dialog = undefined;
}

/**
 * A question, with a button for each answer and one that changes nothing.
 * @param {string} title
 * @param {string} text
 * @param {[label: string, act: () => void, props?: Props][]} answers
 */
export function ask(title, text, answers, stay = "Cancel") {
  const buttons = answers.map(([label, act, props]) => {
    const answer = () => {
      closeDialog();
      act();
    };
    return button(label, answer, props);
  });
  showDialog(title, () => [
    h("p", {}, text),
    h("div.stack", {}, buttons, button(stay, closeDialog, { "data-hint": "Esc" })),
  ]);
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copyText(text, what) {
  if (await copy(text)) tell(`The ${what} is copied.`);
  else warn(`This browser would not copy the ${what}.`);
}

/**
 * A link, with a button that copies it, and one for the device's own ways of sending it.
 * @param {string} url
 * @param {string} text
 */
export function sharing(url, text) {
  // It rejects if the player thinks better of it.
  const share = () => navigator.share({ url, text }).catch(() => {});
  const canShare = "share" in navigator;
  return [
    h("p.command", {}, url),
    h(
      "div.row",
      {},
      canShare && button("Send the link", share, { class: "primary" }),
      button("Copy the link", () => copyText(url, "link"), {
        "data-key": "c",
        class: !canShare && "primary",
      }),
    ),
  ];
}

/**
 * What stands in for an answer of the API until it has come.
 * @param {{ problem?: string }} answer
 */
export const pending = ({ problem }) => h("p.faint", {}, problem || "Loading…");
