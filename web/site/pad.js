// The direction pad. A thumb holds the arrow that it is nearest to, and may slide to another.

/** @import { Thumbs } from "./thumbs.js" */

/** Of the pad's width: the middle, where a thumb keeps the direction that it had. */
const DEAD_ZONE = 0.08;

export class Pad {
  #element;
  #arrows;

  /**
   * @param {HTMLElement} element It holds the buttons for up, right, down and left.
   * @param {Thumbs} thumbs
   */
  constructor(element, thumbs) {
    this.#element = element;
    this.#arrows = [...element.querySelectorAll("button")];
    const steer = (/** @type {PointerEvent} */ { pointerId, clientX, clientY }) => {
      if (!element.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = element.getBoundingClientRect();
      const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
      if (Math.hypot(x, y) < DEAD_ZONE) return;
      const pulls = [-y, x, y, -x];
      thumbs.hold(pointerId, this.#arrows[pulls.indexOf(Math.max(...pulls))]);
    };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      steer(event);
    });
    element.addEventListener("pointermove", steer);
    // A screen reader clicks with no pointer.
    for (const arrow of this.#arrows)
      arrow.onclick = ({ detail }) => detail || thumbs.tap(arrow.value);
  }

  /** @param {Set<string>} keys */
  offer(keys) {
    for (const arrow of this.#arrows) arrow.disabled = !keys.has(arrow.value);
    this.#element.hidden = this.#arrows.every((arrow) => arrow.disabled);
  }
}
