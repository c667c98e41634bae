// Reads the sheets in `art/`. `art/README.md` gives their format.

/**
 * @typedef {object} Sprite
 * @property {string[]} rows A letter of the palette for each pixel, or `.` for none.
 * @property {{ x: number, y: number }} pin A figure's hand, or a weapon's grip.
 *
 * @typedef {object} Sheet
 * @property {Map<string, string[]>} palette A letter's colour, or one colour for each seat.
 * @property {Map<string, Sprite>} sprites
 */

/**
 * @param {string} text
 * @param {Sheet} sheet What the text's colours and sprites are added to.
 */
export function readSheet(text, sheet = { palette: new Map(), sprites: new Map() }) {
  /** @type {string[]} */
  let rows = [];
  for (const line of text.split("\n")) {
    const [first, ...words] = line.trim().split(/ +/);
    if (first === "" || first === "#") continue;
    if (first === "=") {
      const [name, x = 0, y = 0] = words;
      rows = [];
      sheet.sprites.set(name, { rows, pin: { x: Number(x), y: Number(y) } });
    } else if (words.length > 0) sheet.palette.set(first, words);
    else rows.push(first);
  }
  return sheet;
}
