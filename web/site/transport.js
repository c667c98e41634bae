// A replay's controls: its buttons, its keys, its timeline, and the links to its moments.

/** @import { Playhead, Send } from "./wire.js" */
import { element } from "./notices.js";

const KEYS = /^([ ,.+=\-i0-9]|Arrow(Left|Right))$/;

export class Transport {
  #timeline = /** @type {HTMLInputElement} */ (element("timeline"));
  #lines = [...document.querySelectorAll(/** @type {"a"} */ ("#transcript a"))];
  #ticks = this.#lines.map(tickOf);
  /** @type {HTMLElement | undefined} */
  #current;
  /** A link that names a moment shows it standing still. */
  #paused = "named" in this.#timeline.dataset || matchMedia("(prefers-reduced-motion)").matches;
  #isDragged = false;
  /** The server's screen is new, and has yet to be taken to where this page is. */
  #isNew = true;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
    this.#timeline.oninput = () => this.#seek(this.#timeline.valueAsNumber);
    this.#timeline.onpointerdown = () => {
      this.#isDragged = true;
    };
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, () => {
        this.#isDragged = false;
      });
    for (const button of element("transport").querySelectorAll("button"))
      button.onclick = () => send({ type: "press", key: button.value });
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("click", (event) => this.#follow(event));
  }

  restart() {
    this.#isNew = true;
  }

  /** @param {Playhead} playhead */
  show({ tick, running, speed }) {
    element("transport").hidden = false;
    if (this.#isNew) {
      this.#isNew = false;
      const wanted = this.#timeline.valueAsNumber;
      if (wanted > 0 || this.#paused) return this.#seek(wanted);
    }
    this.#paused = !running;
    if (!this.#isDragged) this.#timeline.valueAsNumber = tick;
    element("pause").textContent = running ? "Pause" : "Play";
    element("speed").textContent = speed;
    element("moment").setAttribute("href", `?tick=${this.#timeline.value}`);
    for (const link of element("take").querySelectorAll("a"))
      link.search = link.search.replace(/tick=\d+/, `tick=${this.#timeline.value}`);
    this.#current?.removeAttribute("aria-current");
    this.#current = this.#lines[this.#ticks.filter((at) => at <= tick).length - 1];
    this.#current?.setAttribute("aria-current", "time");
  }

  /** @param {number} tick */
  #seek(tick) {
    this.#send({ type: "seek", tick, paused: this.#paused });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const own = key === " " ? "input:not([type=range]), button" : "input:not([type=range])";
    if (ctrlKey || metaKey || altKey || !KEYS.test(key)) return;
    if (target instanceof Element && target.matches(own)) return;
    event.preventDefault();
    this.#send({ type: "press", key });
  }

  /** @param {MouseEvent} event */
  #follow(event) {
    const link = event.target instanceof Element && event.target.closest("a[href^='?tick=']");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#paused = true;
    this.#seek(tickOf(link));
    history.replaceState(null, "", link.href);
    element("room").scrollIntoView({ block: "nearest" });
  }
}

/** @param {HTMLAnchorElement} link */
function tickOf(link) {
  return Number(new URLSearchParams(link.search).get("tick"));
}
