// What the bits of a run's style look like. The colours themselves are in screen.css.

const [BOLD, DIM, ITALIC, UNDERLINED, REVERSED, CROSSED_OUT] = [10, 11, 12, 13, 14, 15].map(
  (bit) => 1 << bit,
);
export const CLICKABLE = 1 << 16;
export const LINK = 1 << 17;
/** With none of these, a space is the same in any style. */
export const MARKS_A_SPACE = (31 << 5) | UNDERLINED | REVERSED | CROSSED_OUT | CLICKABLE | LINK;

/** @param {number} style */
export function declarations(style) {
  const colour = (/** @type {number} */ number, /** @type {string} */ usual) =>
    number ? `var(--colour-${number - 1})` : `var(--${usual})`;
  let [ink, paper] = [colour(style & 31, "text"), colour((style >> 5) & 31, "page")];
  if (style & REVERSED) [ink, paper] = [paper, ink];
  if (style & DIM) ink = `color-mix(in srgb, ${ink} var(--dim), ${paper})`;
  const lines = `${style & (UNDERLINED | LINK) ? "underline" : ""} ${style & CROSSED_OUT ? "line-through" : ""}`;
  return [
    `color: ${ink}; --paper: ${paper}`,
    paper !== "var(--page)" && `background-color: ${paper}`,
    style & BOLD && "font-weight: bold",
    style & ITALIC && "font-style: italic",
    style & CLICKABLE && "cursor: pointer",
    lines.trim() && `text-decoration: ${lines}`,
  ]
    .filter(Boolean)
    .join(";");
}
