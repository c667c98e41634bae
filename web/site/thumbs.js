// Keys held by fingers. Each goes down, repeats and comes up as it would on a keyboard.

/** @import { Send } from "./wire.js" */

const REPEAT_MS = { first: 400, later: 120 };

export class Thumbs {
  /** @type {Map<number, { button: HTMLButtonElement, timer: number }>} */
  #held = new Map();
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    addEventListener("pointerup", ({ pointerId }) => this.hold(pointerId));
    addEventListener("pointercancel", ({ pointerId }) => this.hold(pointerId));
    addEventListener("blur", () => {
      for (const finger of this.#held.keys()) this.hold(finger);
    });
  }

  /**
   * Moves a finger to a button, whose `value` is its key, or lifts it.
   * @param {number} finger
   * @param {HTMLButtonElement} [button]
   */
  hold(finger, button) {
    const before = this.#held.get(finger);
    if (before?.button === button) return;
    this.#held.delete(finger);
    if (before) {
      clearTimeout(before.timer);
      before.button.classList.remove("held");
      this.#send({ type: "release", key: before.button.value });
    }
    if (!button) return;
    const held = { button, timer: 0 };
    const press = (/** @type {number} */ wait) => {
      if (button.disabled || !button.isConnected) return;
      this.#send({ type: "press", key: button.value });
      held.timer = window.setTimeout(press, wait, REPEAT_MS.later);
    };
    this.#held.set(finger, held);
    button.classList.add("held");
    press(REPEAT_MS.first);
  }

  /** @param {string} key */
  tap(key) {
    this.#send({ type: "press", key });
    this.#send({ type: "release", key });
  }
}
