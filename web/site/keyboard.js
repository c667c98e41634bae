// A real keyboard's presses and releases. What is no key of the game's is left to the browser.

/** @import { Send } from "./wire.js" */

const NAMED = /^(Arrow(Up|Down|Left|Right)|Enter|Escape|Tab|Backspace|Delete|Home|End)$/;

/**
 * The key under a character: without Shift, and on a layout of another script the Latin key in
 * the same place.
 * @param {KeyboardEvent} event
 */
function keyUnder({ key, code }) {
  const place = /^Digit(.)$/.exec(code) ?? (key > "~" ? /^Key(.)$/.exec(code) : null);
  return [...(place?.[1] ?? key).toLowerCase()][0];
}

/**
 * @param {Send} send
 * @param {(event: KeyboardEvent) => boolean} wanted
 */
export function listenToKeyboard(send, wanted) {
  /** What each key was sent as, since Shift or the layout may change before its release. */
  const held = /** @type {Map<string, string>} */ (new Map());

  function letGo() {
    held.clear();
    send({ type: "blur" });
  }

  addEventListener("keydown", (event) => {
    // Autofill sends a bare event, with no key.
    const { key: typed = "", code } = event;
    // A Mac reports no release while Cmd is down.
    if (typed === "Meta") letGo();
    const shortcut =
      (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
    // Safari ends a composition before the key that ends it, which only this code gives away.
    const composing = event.isComposing || event.keyCode === 229;
    const isCharacter = [...typed].length === 1;
    if (shortcut || composing || !(isCharacter || NAMED.test(typed)) || !wanted(event)) return;
    event.preventDefault();
    const key = isCharacter ? keyUnder(event) : typed;
    held.set(code, key);
    send({ type: "press", key, typed: key === typed ? undefined : typed });
  });
  addEventListener("keyup", ({ code }) => {
    const key = held.get(code);
    held.delete(code);
    if (key) send({ type: "release", key });
  });
  addEventListener("blur", letGo);
  addEventListener("contextmenu", () => held.size && letGo());
  document.addEventListener("visibilitychange", letGo);
}
