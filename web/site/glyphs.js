// Box and block glyphs as CSS backgrounds. A font's own do not fill a cell, and so do not join.

/** Each glyph's arms: up, right, down and left. 1 is light, 2 heavy and 3 double. */
const BOXES = `─0101 ━0202 │1010 ┃2020 ┌0110 ┏0220 ┐0011 ┓0022 └1100 ┗2200 ┘1001 ┛2002 ┣2220 ┫2022
  ┳0222 ┴1101 ┻2202 ┼1111 ╋2222 ═0303 ║3030 ╔0330 ╗0033 ╘1300 ╚3300 ╛1003 ╝3003 ╞1310 ╠3330 ╡1013
  ╣3033 ╩3303 ╬3333 ╭0110 ╮0011 ╯1001 ╰1100 ╸0002 ╹2000 ╺0200 ╻0020`;
const ROUNDED = "╭╮╯╰";
const EIGHTHS = "▁▂▃▄▅▆▇█";
const SHADES = "░▒▓";
/** Each is a half at the top or bottom, and a half at one side. */
const CORNERS = {
  "▛": ["top", "left"],
  "▜": ["top", "right"],
  "▙": ["bottom", "left"],
  "▟": ["bottom", "right"],
};

/** These are the same from left to right, so one element can paint many in a row. */
export const STRETCHY = `─━═▀${EIGHTHS}${SHADES}`;

/** @param {string} place */
const fill = (place, colour = "currentColor") =>
  `linear-gradient(${colour} 0 0) ${place} no-repeat`;

/**
 * Every length is a whole number of the device's pixels.
 * @param {string} glyph
 * @param {number[]} arms
 * @param {number} width
 * @param {number} height
 * @param {number} ratio
 */
function box(glyph, arms, width, height, ratio) {
  const light = Math.max(1, Math.round(width / 9));
  const thickness = (/** @type {number} */ arm) =>
    [0, light, light + 2 * Math.ceil(light / 2), 3 * light][arm];
  const before = (/** @type {number} */ length, /** @type {number} */ line) => (length - line) >> 1;
  const px = (/** @type {number[]} */ ...lengths) =>
    lengths.map((length) => `${length / ratio}px`).join(" ");
  const radius = ROUNDED.includes(glyph) ? before(width, light) + light : 0;

  /**
   * From one edge to the far side of the line that it meets, or to where the curve starts.
   * @param {number} side
   * @param {number} line
   * @param {number} met
   * @param {string} [colour]
   */
  function stroke(side, line, met, colour) {
    const [along, across] = side % 2 ? [width, height] : [height, width];
    const fromStart = side === 0 || side === 3;
    const length = (fromStart ? before(along, met) + met : along - before(along, met)) - radius;
    const [edge, offset] = [fromStart ? "0" : "100%", px(before(across, line))];
    const reach = STRETCHY.includes(glyph) ? "100%" : px(length);
    return fill(
      side % 2
        ? `${edge} ${offset} / ${reach} ${px(line)}`
        : `${offset} ${edge} / ${px(line)} ${reach}`,
      colour,
    );
  }

  const [singles, hollows, doubles] = /** @type {string[][]} */ ([[], [], []]);
  arms.forEach((arm, side) => {
    if (!arm) return;
    const crossing = Math.max(arms[(side + 1) % 4], arms[(side + 3) % 4]) || arm;
    (arm === 3 ? doubles : singles).push(stroke(side, thickness(arm), thickness(crossing)));
    if (arm === 3) hollows.push(stroke(side, light, light, "var(--paper)"));
  });
  if (radius) {
    const [right, down] = [arms[1], arms[2]];
    const x = before(width, light) + (right ? 0 : light - radius);
    const y = before(height, light) + (down ? 0 : light - radius);
    const [inner, outer] = [radius - light, radius];
    const ring = `#0000 ${px(inner - 0.5)}, currentColor ${px(inner + 0.5, outer - 0.5)}, #0000 ${px(outer + 0.5)}`;
    const centre = `${right * 100}% ${down * 100}%`;
    singles.push(
      `radial-gradient(circle at ${centre}, ${ring}) ${px(x, y)} / ${px(radius, radius)} no-repeat`,
    );
  }
  return [...singles, ...hollows, ...doubles].join();
}

/**
 * Each glyph's `background`, for a cell of this size in the device's pixels.
 * @param {number} width
 * @param {number} height
 * @param {number} ratio
 */
export function backgrounds(width, height, ratio) {
  const tall = (/** @type {number} */ eighths) => `${Math.round((height * eighths) / 8) / ratio}px`;
  const all = new Map([["▀", fill(`top / 100% calc(100% - ${tall(4)})`)]]);
  for (const [glyph, ...arms] of BOXES.split(/\s+/)) {
    all.set(glyph, box(glyph, arms.map(Number), width, height, ratio));
  }
  for (const [index, glyph] of [...EIGHTHS].entries()) {
    all.set(glyph, fill(`bottom / 100% ${glyph === "█" ? "100%" : tall(index + 1)}`));
  }
  for (const [index, glyph] of [...SHADES].entries()) {
    all.set(glyph, fill("0 0", `color-mix(in srgb, currentColor ${22 * (index + 1)}%, #0000)`));
  }
  for (const [glyph, [end, side]] of Object.entries(CORNERS)) {
    all.set(glyph, `${fill(`${end} / 100% 50%`)}, ${fill(`${side} / 50% 100%`)}`);
  }
  return all;
}
