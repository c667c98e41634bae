// Loads the sheets of art, and makes a picture of any sprite in them.

/** @import { Sheet } from "./sheet.js" */
import { h } from "../base/dom.js";
import { assets, loadStyles } from "../base/site.js";
import { readSheet } from "./sheet.js";

/** @type {Sheet} */
const art = readSheet("");
/** Each sprite's, by tint, seat and the way that it faces. @type {Map<string, Map<string, ImageBitmap[]>>} */
const pictures = new Map();

/** A champion's colours, in the order of the palette's seats. */
export const COLOUR_NAMES = ["blue", "red", "green", "purple", "gold", "teal", "rose", "black"];

/** The seat whose colours those are. @param {string | undefined} colours */
export const coloursOf = (colours) => Math.max(0, COLOUR_NAMES.indexOf(colours ?? ""));

/** They come before any game's own styles, which override them by order. */
const styled = Promise.all(["board", "controls"].map(loadStyles));

/** @param {string[]} games */
export async function loadArt(...games) {
  const sheets = ["common", ...games].map(async (name) => {
    const answer = await fetch(new URL(`art/${name}.txt`, assets));
    if (!answer.ok) throw new Error(`There is no art for ${name}.`);
    readSheet(await answer.text(), art);
  });
  await Promise.all([styled, ...sheets]);
}

/** @param {string} name */
export const pinOf = (name) => art.sprites.get(name)?.pin ?? { x: 0, y: 0 };

/**
 * @param {number} seat
 * @param {1 | 2 | 3} shade From dark to light.
 */
export const seatColour = (seat, shade = 2) =>
  art.palette.get(`${shade}`)?.[seat % COLOUR_NAMES.length] ?? "white";

/**
 * A replay file can name anything, so an unknown sprite is simply blank.
 * @param {string} name
 * @param {number} seat
 * @param {string} tint One colour for all of it, as `#rrggbb`.
 * @param {boolean} flip
 */
export function picture(name, seat = 0, tint = "", flip = false) {
  const place = (seat % COLOUR_NAMES.length) * 2 + Number(flip);
  const known = pictures.get(tint)?.get(name)?.[place];
  if (known) return known;
  const rows = art.sprites.get(name)?.rows;
  const canvas = new OffscreenCanvas(rows?.[0].length ?? 1, rows?.length ?? 1);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const pixels = pen.createImageData(canvas.width, canvas.height);
  const view = new DataView(pixels.data.buffer);
  rows?.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) {
      const colours = art.palette.get(row[flip ? row.length - 1 - x : x]);
      const colour = colours && (tint || colours[seat % colours.length]);
      if (colour) view.setUint32(4 * (y * row.length + x), Number(`0x${colour.slice(1)}ff`));
    }
  });
  pen.putImageData(pixels, 0, 0);
  // A bitmap is quicker to draw from than a canvas. Its title says what it is to a debugger.
  const bitmap = Object.assign(canvas.transferToImageBitmap(), { title: name });
  if (!rows) return bitmap;
  const tinted = pictures.get(tint) ?? new Map();
  pictures.set(tint, tinted.set(name, Object.assign(tinted.get(name) ?? [], { [place]: bitmap })));
  return bitmap;
}

/**
 * A sprite as part of a button or a line of text. It says nothing that the words beside it do not.
 * @param {string} name
 * @param {number} seat
 */
export function icon(name, seat = 0) {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {boolean} isNew
   */
  const ref = (canvas, isNew) => {
    if (!isNew) return;
    const source = picture(name, seat);
    const side = Math.max(source.width, source.height);
    const [x, y] = [(side - source.width) >> 1, (side - source.height) >> 1];
    Object.assign(canvas, { width: side, height: side }).getContext("2d")?.drawImage(source, x, y);
  };
  return h("canvas.icon", { key: `${name} ${seat}`, "aria-hidden": true, ref });
}
