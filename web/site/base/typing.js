// A match can close a form while the player types in it. The rest of that line, which may be a
// password, must not be taken for keys.

import { isTyping } from "./device.js";

/** The field of a line that has been begun, and not ended. @type {Element | undefined} */
let field;
let remind = () => {};

/** That field, if it has been closed under the player's hands. */
export const closedField = () => (field?.isConnected ? undefined : field);

/** @param {() => void} listener It is called for each key that is held back. */
export const onHeldKey = (listener) => {
  remind = listener;
};

addEventListener("input", () => {
  field = (isTyping() && document.activeElement) || undefined;
});
const end = () => {
  field = undefined;
};
for (const type of ["pointerdown", "submit"]) addEventListener(type, end, true);

/** @param {KeyboardEvent} event */
function hold(event) {
  const { key, ctrlKey, metaKey } = event;
  const closed = isTyping() ? undefined : closedField();
  // After a password comes Enter, and perhaps the password again.
  const ends = closed?.matches("[type=password]") ? /^Escape$/ : /^(Escape|Enter|Tab)$/;
  if (ends.test(key)) end();
  if (!closed || ctrlKey || metaKey || key === "Tab") return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (field) remind();
}
addEventListener("keydown", hold, true);
