// A phone's buttons, made from the key table. Actions fill the right side upwards from the thumb.
// The left side has the way out, chat, help and pause, and whatever does not fit on the right.

/** @import { Thumbs } from "./thumbs.js" */
/** @import { Control, Frontage } from "./wire.js" */

const ASIDE = ["/", "?", "."];

export class Buttons {
  /** @type {Map<string, HTMLElement>} By the JSON of its control. */
  #shown = new Map();
  /** @type {HTMLElement | undefined} The button that was touched last, unless it acted at once. */
  #awaited;
  #steers = false;
  #place = "";
  #sides;
  #thumbs;

  /**
   * @param {{ left: HTMLElement, right: HTMLElement }} sides
   * @param {Thumbs} thumbs
   */
  constructor(sides, thumbs) {
    this.#sides = sides;
    this.#thumbs = thumbs;
    new ResizeObserver(() => this.#arrange()).observe(sides.right);
  }

  /** @param {Frontage} frontage */
  show({ controls, steers, place }) {
    const offered = new Map(
      controls
        .map(({ label, buttons }) => ({
          label,
          buttons: buttons.filter(({ key }) => !key.startsWith("Arrow")),
        }))
        .filter(({ buttons }) => buttons.length)
        .map((control) => [JSON.stringify(control), control]),
    );
    // In play, a control that goes leaves its place empty, so that no other slides under a thumb.
    const playsOn = this.#steers && steers && place === this.#place;
    [this.#steers, this.#place] = [steers, place];
    if (!playsOn || [...offered.keys()].some((id) => !this.#shown.has(id))) {
      this.#shown = new Map(
        [...offered].map(([id, control]) => [id, this.#shown.get(id) ?? this.#make(control)]),
      );
      this.#arrange();
    }
    for (const [id, element] of this.#shown) {
      for (const button of element.querySelectorAll("button")) button.disabled = !offered.has(id);
    }
  }

  #arrange() {
    const { left, right } = this.#sides;
    const all = [...this.#shown.values()];
    const isAside = (/** @type {HTMLElement} */ control) =>
      (control === all.at(-1) && all.length > 1) ||
      ASIDE.includes(control.querySelector("button")?.value ?? "");
    const actions = all.filter((control) => !isAside(control));
    right.replaceChildren(...actions);
    const { top } = right.getBoundingClientRect();
    const spilt = actions.filter((control) => control.getBoundingClientRect().top < top - 1);
    left.replaceChildren(...all.filter(isAside).reverse(), ...spilt);
  }

  /** @param {Control} control */
  #make({ label, buttons }) {
    const isGroup = buttons.length > 1;
    const element = document.createElement(isGroup ? "fieldset" : "div");
    if (isGroup)
      element.append(Object.assign(document.createElement("legend"), { textContent: label }));
    for (const { key, name } of buttons) {
      const button = Object.assign(document.createElement("button"), {
        value: key,
        textContent: isGroup ? name : label,
      });
      // In play a button acts as it is touched, since a second finger makes no click. Elsewhere it
      // waits for the click, which alone may copy, and which a scroll does not make.
      button.onpointerdown = ({ pointerId }) => {
        this.#awaited = this.#steers ? undefined : button;
        if (this.#steers) this.#thumbs.hold(pointerId, button);
      };
      // A screen reader clicks with no pointer.
      button.onclick = ({ detail }) => {
        if (this.#awaited === button || !detail) this.#thumbs.tap(key);
      };
      element.append(button);
    }
    return element;
  }
}
