// The pad that a thumb steers with. It can slide from one way to another without being lifted.

/** @import { Steering } from "./steering.js" */
/** @import { Direction } from "./scene.js" */
import { h, redrawSoon } from "../base/dom.js";
import { spoken } from "../base/words.js";
import { DIRECTIONS } from "./scene.js";

/** Nearer to the middle than this, a thumb means no way. */
const DEAD_ZONE = 10;
/** A way that is held counts for this much more, so that a thumb on a diagonal does not zigzag. */
const STICKINESS = 1.25;

/** @type {Direction | undefined} */
let held;

/** @param {Steering} steering */
export function pad(steering) {
  /** @param {Direction | undefined} way */
  const hold = (way) => {
    if (way === held) return;
    held = way;
    if (way) steering.press("pad", way);
    else steering.release("pad");
    redrawSoon();
  };
  /** @param {PointerEvent & { currentTarget: HTMLElement }} event */
  const follow = ({ type, currentTarget: element, pointerId, clientX, clientY }) => {
    if (type === "pointerdown") {
      held = undefined;
      element.setPointerCapture(pointerId);
    }
    if (!element.hasPointerCapture(pointerId)) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    const [dx, dy] = [clientX - x - width / 2, clientY - y - height / 2];
    const bias = !held ? 1 : held === "left" || held === "right" ? STICKINESS : 1 / STICKINESS;
    const way =
      Math.abs(dx) * bias > Math.abs(dy) ? (dx < 0 ? "left" : "right") : dy < 0 ? "up" : "down";
    hold(Math.hypot(dx, dy) < DEAD_ZONE ? undefined : way);
  };
  /** A long press must not open a menu. @param {Event} event */
  const oncontextmenu = (event) => event.preventDefault();
  const lift = () => hold(undefined);
  const buttons = DIRECTIONS.map((way) => {
    // A screen reader or a keyboard clicks with no pointer.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail === 0 && steering.walk([way]);
    return h("button", {
      class: `${way} ${way === held ? "held" : ""}`,
      "aria-label": spoken(way),
      onclick,
    });
  });
  const props = {
    onpointerdown: follow,
    onpointermove: follow,
    onpointerup: lift,
    onpointercancel: lift,
  };
  return h("div.pad", { ...props, role: "group", "aria-label": "Walk", oncontextmenu }, buttons);
}
