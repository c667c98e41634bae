// What the page itself says, around the screen.

const BRIEF_MS = 4000;
const LOG_LINES = 50;

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Says why there is no play, over a faded screen, until it is called with no text.
 * @param {string} text
 * @param {{ label: string, act: () => void }} [remedy]
 */
export function interrupt(text, remedy) {
  const button = element("remedy");
  element("interruption").hidden = !text;
  if (element("reason").textContent !== text) element("reason").textContent = text;
  Object.assign(button, { hidden: !remedy, textContent: remedy?.label, onclick: remedy?.act });
  button.focus();
}

/** @param {string} text */
export function mention(text) {
  const line = Object.assign(document.createElement("p"), { textContent: text });
  element("mentions").replaceChildren(line);
  setTimeout(() => line.remove(), BRIEF_MS);
}

/**
 * For a screen reader.
 * @param {string[]} lines
 */
export function say(lines) {
  const log = element("log");
  log.append(
    ...lines.map((textContent) => Object.assign(document.createElement("p"), { textContent })),
  );
  while (log.children.length > LOG_LINES) log.children[0].remove();
}
