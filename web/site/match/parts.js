// The parts that the games' controls and displays are made of.

/** @import { Child, Props } from "../base/dom.js" */
/** @import { AnyScene } from "./scene.js" */
import { isTap } from "../base/device.js";
import { h, redraw } from "../base/dom.js";
import { clock, seconds, TICK_RATE } from "../base/words.js";
import { icon } from "../draw/sprites.js";

const REPEAT_DELAY_MS = 280;
const REPEAT_MS = 110;

/**
 * A button for real time. It acts as the finger lands, while another may be on the pad.
 * @param {object} action
 * @param {string} action.label
 * @param {() => void} action.act
 * @param {string} [action.picture]
 * @param {string} [action.key]
 * @param {Child} [action.note]
 * @param {number} [action.wait] The share of its cooldown that is left.
 * @param {boolean} [action.isBarred]
 * @param {boolean} [action.repeats] It acts again and again while it is held.
 * @param {string} [action.class]
 */
export function action({ label, act, picture, key, note, wait = 0, isBarred, repeats, ...more }) {
  /** @param {PointerEvent & { currentTarget: HTMLButtonElement }} event */
  const onpointerdown = ({ currentTarget: button, pointerId }) => {
    button.setPointerCapture(pointerId);
    const again = (/** @type {number} */ delay) => {
      if (!button.hasPointerCapture(pointerId)) return;
      // Its handler may be a newer one by now.
      button.click();
      if (repeats) setTimeout(again, delay, REPEAT_MS);
    };
    again(REPEAT_DELAY_MS);
  };
  // A pointer's own click comes when it is lifted, which is too late.
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    // The server's answer will draw the page.
    event.stopPropagation();
    if ((!event.isTrusted || event.detail === 0) && !isBarred) act();
  };
  const style = { "--wait": Math.max(0, Math.min(1, wait)).toFixed(2) };
  const props = { ...more, key: label, "data-key": key, "data-repeats": repeats, style };
  return h(
    "button.action",
    { ...props, "aria-disabled": Boolean(isBarred), onpointerdown, onclick },
    picture && icon(picture),
    label,
    note && h("small.cost", {}, " ", note),
  );
}

/**
 * @typedef {object} Card
 * @property {string} name
 * @property {string} [id] Where two can have one name.
 * @property {string} picture
 * @property {Child} detail
 * @property {(() => void) | undefined} play Nothing, if it cannot be played now.
 * @property {string} [key]
 * @property {Props} [props]
 */

/**
 * A final choice. A key or a click makes it, but a tap only picks a card up, for a button elsewhere to
 * play. So neither a stray tap nor a double one decides anything.
 * @param {AnyScene} scene
 * @param {Card[]} cards
 * @param {string} waiting What that button says until then.
 * @param {string} verb
 */
export function choice({ memo, seat }, cards, waiting, verb = "Play") {
  const idOf = (/** @type {Card} */ card) => card.id ?? card.name;
  const picked = cards.find((card) => idOf(card) === memo.picked && card.play);
  const play = (/** @type {Card} */ card) => {
    [memo.picked, memo.played] = [undefined, idOf(card)];
    card.play?.();
  };
  const isOpen = cards.some((card) => card.play);
  /** @param {Card} card */
  const view = (card) => {
    const look = () => {
      memo.looked = idOf(card);
      redraw();
    };
    const onmouseleave = () => Object.assign(memo, { looked: memo.picked ?? memo.looked });
    /** @param {MouseEvent} click */
    const onclick = (click) => {
      if (!card.play) return;
      if (isTap(click)) memo.picked = memo.looked = idOf(card);
      else play(card);
    };
    const isRaised = isOpen ? card === picked : idOf(card) === memo.played;
    const state = { "aria-disabled": !card.play, "aria-pressed": isRaised, "data-key": card.key };
    return h(
      "button.move",
      {
        ...card.props,
        ...state,
        key: idOf(card),
        onclick,
        onmouseenter: look,
        onmouseleave,
        onfocus: look,
      },
      h("b", {}, card.name),
      icon(card.picture, seat),
      card.detail,
    );
  };
  const props = {
    disabled: !picked,
    "data-key": picked && "Enter",
    onclick: () => picked && play(picked),
  };
  return [
    h("div.cards", { "data-count": cards.length }, cards.map(view)),
    h("button.primary.confirm", props, picked ? `${verb} ${picked.name}` : waiting),
  ];
}

/**
 * @param {string} kind `health` or `mana`.
 * @param {string} label
 * @param {number} value
 * @param {number} most
 */
export function meter(kind, label, value, most) {
  const shown = Math.max(0, value);
  const share = Math.min(1, shown / (most || 1));
  const aria = { "aria-label": label, "aria-valuenow": shown, "aria-valuemax": most };
  const props = { ...aria, role: "meter", style: { "--share": share } };
  const look = `${kind} ${share <= 0.3 ? "low" : ""}`;
  return h("div.meter", { ...props, class: look }, h("span", {}, shown));
}

/**
 * The time left until a tick.
 * @param {AnyScene} scene
 * @param {number} deadline
 */
export function timer({ now }, deadline) {
  const isShort = deadline - now <= 10 * TICK_RATE;
  return h("b.timer", { role: "timer", class: isShort && "short" }, clock(deadline - now));
}

/**
 * Words called out over the field.
 * @param {string} text
 * @param {boolean} isLoud
 */
export const call = (text, isLoud = false) =>
  h("p.call", { key: text, class: isLoud && "loud" }, text);

/**
 * 3, 2, 1, and then a word.
 * @param {AnyScene} scene
 * @param {number} start
 * @param {string} word
 */
export function countDown({ now }, start, word) {
  if (now >= start + TICK_RATE / 2 || start === 0) return;
  return call(now < start ? `${seconds(start - now)}` : word, true);
}

/**
 * @param {number} won
 * @param {number} all
 */
export function stars(won, all = 3) {
  const each = Array.from({ length: all }, (_, index) =>
    icon(index < won ? "icon.star" : "icon.star_empty"),
  );
  return h("span.stars", { role: "img", "aria-label": `${won} of ${all} stars` }, each);
}
