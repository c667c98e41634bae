// What the phone or the computer offers: its keys, its clipboard, and staying awake.

export const isTouchScreen = matchMedia("(pointer: coarse)");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
/** A copy, since the query's own answer is slow to read for every sprite. */
export const prefersStillness = { matches: stillness.matches };
stillness.onchange = ({ matches }) => Object.assign(prefersStillness, { matches });

let lastPointer = "";
addEventListener(
  "pointerdown",
  (event) => {
    lastPointer = event.pointerType;
  },
  true,
);

/**
 * Safari calls every click a mouse's, so this goes by the pointer that went down before it.
 * @param {MouseEvent} click
 */
export const isTap = (click) => click.detail > 0 && lastPointer !== "mouse";

export const isTyping = () =>
  Boolean(document.activeElement?.matches("input:not([type=range], [type=checkbox]), textarea"));

/**
 * The terminal's name for a key, or nothing if it is for the browser or for what has the focus. On a
 * layout that is not Latin, a key counts as the Latin one in its place.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code, ctrlKey, metaKey, altKey, isComposing, target }) {
  const typed = key === "Escape" ? "dialog *" : "input:not([type=range]), textarea, select";
  const isOwn = target instanceof Element && target.matches(typed);
  if (ctrlKey || metaKey || altKey || isComposing || isOwn || !key) return "";
  if (key === " ") return "Space";
  if (key.length > 1) return key;
  if (code.startsWith("Digit") && !"?/".includes(key)) return code.slice(5);
  return (key > "~" && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}

/**
 * Presses the button or link whose `data-key` the key is, and says whether there was one. So what can
 * be tapped and what can be typed are one list.
 * @param {KeyboardEvent} event
 */
export function pressButton(event) {
  const key = keyOf(event);
  const focused = document.activeElement;
  // One who has tabbed to a control means that one.
  if (/^(Enter|Space)$/.test(key) && focused?.matches(":is(a, button, summary):focus-visible"))
    return false;
  const scope = document.querySelector("dialog[open]") ?? document;
  const button = [...scope.querySelectorAll(`[data-key~="${CSS.escape(key)}"]`)].at(-1);
  if (!(button instanceof HTMLElement)) return false;
  event.preventDefault();
  if (button.matches("input")) button.focus();
  else if (!event.repeat || "repeats" in button.dataset) button.click();
  return true;
}

// A button that was clicked must not keep the focus, or Space would press it again.
addEventListener("pointerup", ({ target }) => {
  if (target instanceof Element) target.closest("button")?.blur();
});

/** @param {string} text */
export async function copy(text) {
  if (navigator.clipboard)
    return navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
  // A hall on a home network has no HTTPS, and so only the older way.
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(document.querySelector("h1") ?? document.body);
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  return isCopied;
}

/** @type {Promise<WakeLockSentinel | void> | undefined} */
let wakeLock;

/**
 * A browser lets go when its page is hidden, so this is to be called again and again.
 * @param {boolean} isWanted
 */
export function keepAwake(isWanted) {
  if (isWanted && !document.hidden) {
    // A phone that is saving its battery may refuse.
    wakeLock ??= navigator.wakeLock?.request().catch(() => {});
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = undefined;
  }
}
document.addEventListener("visibilitychange", () => keepAwake(false));
