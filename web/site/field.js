// Text that does not come as keys: a paste, an input method, and a phone's own keyboard.
//
// On a phone the input is in sight and holds the whole text, of which the server's field is a copy.
// Elsewhere the server holds the text, and the input only passes on what is composed in it.

/** @import { Input, Send } from "./wire.js" */

const TOUCH = matchMedia("(pointer: coarse)");
const EDITING = /^(.|Backspace|Delete|ArrowLeft|ArrowRight|Home|End)$/u;
/** In characters: more than any field or a village holds, and less than the server hangs up on. */
const LONGEST_PASTE = 2600;

export class Field {
  /** @type {Input | null} */
  #field = null;
  /** While this is so, what the server shows may be the echo of an older text. */
  #edited = false;
  #input;
  #screen;

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLElement} screen It has the focus otherwise, so that no input method takes the keys.
   * @param {Send} send
   */
  constructor(input, screen, send) {
    this.#input = input;
    this.#screen = screen;
    const passOn = () => {
      if (input.value) send({ type: "paste", text: input.value });
      if (!TOUCH.matches) input.value = "";
    };
    input.addEventListener("input", (event) => {
      if (TOUCH.matches) {
        this.#edited = true;
        send({ type: "press", key: "Clear" });
        passOn();
      } else if (!(event instanceof InputEvent && event.isComposing)) passOn();
    });
    input.addEventListener("compositionend", () => TOUCH.matches || passOn());
    document.addEventListener("paste", (event) => {
      const pasted = event.clipboardData?.getData("text") ?? "";
      // The input would make one line of a village's many.
      if (TOUCH.matches && event.target === input && !pasted.trim().includes("\n")) return;
      event.preventDefault();
      const text = [...pasted].slice(0, LONGEST_PASTE).join("");
      send({ type: "paste", text });
    });
  }

  /** @param {Input | null} field */
  show(field) {
    const appears = !this.#field !== !field;
    this.#field = field;
    this.#input.hidden = !field;
    this.#input.type = field?.secret ? "password" : "text";
    if (field) this.#input.maxLength = field.limit;
    if (appears || !this.#edited) this.follow();
    if (appears) this.focus();
  }

  /** Shows the server's text from now on, as after a key that may have sent or changed it. */
  follow() {
    this.#edited = false;
    if (TOUCH.matches) this.#input.value = this.#field?.text ?? "";
  }

  focus() {
    (this.#field ? this.#input : this.#screen).focus({ preventScroll: true });
  }

  /**
   * Whether the input itself deals with this key.
   * @param {KeyboardEvent} event
   */
  takes({ target, key }) {
    return TOUCH.matches && target === this.#input && EDITING.test(key);
  }
}
