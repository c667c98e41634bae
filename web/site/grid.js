// The screen's cells, as text in a `<pre>`. Each stretch of one style is a box of a fixed width,
// so no glyph and no font can move a column.

/** @import { Run, Screen, Size } from "./wire.js" */
import { backgrounds, STRETCHY } from "./glyphs.js";
import { CLICKABLE, declarations, LINK, MARKS_A_SPACE } from "./style.js";

/** @typedef {{ text: string, style: number }} Cell The later cells of a wide glyph have no text. */

const BLANK = { text: " ", style: 0 };
const LEAST = { columns: 80, rows: 24 };
const MOST = { columns: 200, rows: 60 };
/** A cell's width, in CSS pixels. Past `AMPLE` it grows only once there is room for side panels. */
const [NARROWEST, AMPLE, WIDEST] = [4, 12, 18];
const COLUMNS_WITH_PANELS = 110;
/** A cell's height over its width. */
const [FLATTEST, TALLEST] = [1.75, 2];
/** What every monospace font has, at one width. */
const PLAIN = /^[ -~¡-¬®-ÿ]$/;
/** These share a box, so that the browser can join them and put them in their order. */
const RIGHT_TO_LEFT = /^[\u0590-\u08ff]/;

/** @type {(least: number, value: number, most: number) => number} */
const clamp = (least, value, most) => Math.max(least, Math.min(value, most));

export class Grid {
  /** @type {Cell[][]} */
  #cells = [];
  /** @type {Map<string, HTMLElement>[]} Each row's boxes, by their place and what they show. */
  #boxes = [];
  #url = "";
  /** In the device's pixels. They are whole numbers, so that cells meet with no seam. */
  #cell = { width: 0, height: 0, ratio: 1, unit: 1 };
  /** @type {Map<string, string>} */
  #backgrounds = new Map();
  /** @type {Set<string>} */
  #classes = new Set();
  #sheet = new CSSStyleSheet();
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, this.#sheet];
  }

  /**
   * Sizes the cells for this room, centres them in it, and says how many it holds.
   * @param {DOMRect} room
   * @returns {Size}
   */
  fit(room) {
    const ratio = devicePixelRatio;
    const [across, down] = [room.width * ratio, room.height * ratio];
    const widest = Math.min(across / LEAST.columns, down / LEAST.rows / FLATTEST);
    const wanted = clamp(AMPLE * ratio, across / COLUMNS_WITH_PANELS, WIDEST * ratio);
    const width = Math.floor(clamp(NARROWEST * ratio, widest, wanted));
    const height = Math.floor(clamp(width * FLATTEST, down / LEAST.rows, width * TALLEST));
    const columns = clamp(LEAST.columns, Math.floor(across / width), MOST.columns);
    const rows = clamp(LEAST.rows, Math.floor(down / height), MOST.rows);

    // A browser that imitates a phone lays out in CSS pixels and enlarges the result, seams and all.
    // There the thinnest outline is a whole one, and the screen is laid out large and then shrunk.
    const unit = getComputedStyle(this.#element).outlineWidth === "1px" ? 1 : ratio;
    const shift = (/** @type {number} */ edge, /** @type {number} */ spare) => {
      const start = (Math.round(edge * unit) / unit) * ratio;
      return `${(Math.round(start + spare / 2) - start) / ratio}px`;
    };
    const { style } = this.#element;
    style.translate = `${shift(room.left, across - columns * width)} ${shift(room.top, down - rows * height)}`;
    style.scale = String(unit / ratio);
    style.width = `${(columns * width) / unit}px`;
    style.setProperty("--cell-width", `${width / unit}px`);
    style.setProperty("--cell-height", `${height / unit}px`);

    this.#cell = { width, height, ratio, unit };
    this.#backgrounds = backgrounds(width, height, unit);
    this.#classes.clear();
    this.#sheet.replaceSync("");
    this.#drawAfresh();
    return { columns, rows };
  }

  /** @param {Screen} screen */
  update({ size, runs, frontage }) {
    if (size) this.#cells = Array.from({ length: size[1] }, () => Array(size[0]).fill(BLANK));
    for (const run of runs) this.#put(run);
    const url = this.#url;
    this.#url = frontage?.link?.url ?? url;
    if (size || url !== this.#url) this.#drawAfresh();
    else for (const y of new Set(runs.map(([, y]) => y))) this.#draw(y);
  }

  /**
   * The nearest cell that takes a click, within `reach` pixels, and the words that it is part of.
   * @param {MouseEvent} point
   * @param {number} reach
   */
  target({ clientX, clientY }, reach) {
    const { left, top } = this.#element.getBoundingClientRect();
    const { width, height, ratio } = this.#cell;
    /** @type {(point: number, index: number, length: number) => number} */
    const gap = (point, index, length) =>
      Math.max(0, Math.abs(point * ratio - (index + 0.5) * length) - length / 2);
    let [nearest, least] = [
      /** @type {{ x: number, y: number } | undefined} */ (undefined),
      reach * ratio,
    ];
    for (const [y, row] of this.#cells.entries()) {
      for (const [x, { style }] of row.entries()) {
        const distance = Math.hypot(gap(clientX - left, x, width), gap(clientY - top, y, height));
        if (style & CLICKABLE && distance <= least) [nearest, least] = [{ x, y }, distance];
      }
    }
    if (!nearest) return undefined;
    const row = this.#cells[nearest.y].map(({ text, style }) => (style & CLICKABLE ? text : "\n"));
    const words = row
      .slice(row.lastIndexOf("\n", nearest.x) + 1)
      .join("")
      .split("\n")[0];
    return { ...nearest, words: words.trim() };
  }

  /** @param {Run} run */
  #put([x, y, style, text, width]) {
    const row = this.#cells[y];
    const texts = width ? [text, ...Array(width - 1).fill("")] : text.split("");
    for (const text of texts) row[x++] = { text, style };
    // What is left of a wide glyph that has been written over.
    for (; row[x]?.text === ""; x++) row[x] = { text: " ", style: row[x].style };
  }

  /**
   * A box that has not changed is left alone, which also keeps a selection in it.
   * @param {number} y
   */
  #draw(y) {
    const [cells, row, old] = [this.#cells[y], this.#element.children[y], this.#boxes[y]];
    this.#boxes[y] = new Map();
    let next = row.firstChild;
    for (let x = 0, end = 1; x < cells.length; x = end++) {
      const first = cells[x];
      let text = first.text;
      while (end < cells.length && continues(first, cells[end])) text += cells[end++].text;
      const id = `${x} ${end} ${first.style} ${text}`;
      const box = old.get(id) ?? row.insertBefore(this.#box(first, text, x, end), next);
      next = box.nextSibling;
      old.delete(id);
      this.#boxes[y].set(id, box);
    }
    for (const box of old.values()) box.remove();
  }

  #drawAfresh() {
    this.#boxes = this.#cells.map(() => new Map());
    this.#element.replaceChildren(
      ...this.#cells.flatMap(() => ["\n", document.createElement("div")]).slice(1),
    );
    for (const y of this.#cells.keys()) this.#draw(y);
  }

  /**
   * @param {Cell} first
   * @param {string} text
   * @param {number} start
   * @param {number} end
   */
  #box(first, text, start, end) {
    const link = { href: this.#url, target: "_blank", rel: "noopener" };
    const box =
      first.style & LINK
        ? Object.assign(document.createElement("a"), link)
        : document.createElement("span");
    // Browsers lay out in 64ths of a pixel, and what they round off would add up along a row.
    const edge = (/** @type {number} */ x) =>
      Math.round((64 * x * this.#cell.width) / this.#cell.unit) / 64;
    box.style.width = `${edge(end) - edge(start)}px`;
    return Object.assign(box, { className: this.#classOf(first), textContent: text });
  }

  /** @param {Cell} cell */
  #classOf({ text, style }) {
    const background = this.#backgrounds.get(text);
    const name = `s${style}${background ? text : ""}`;
    if (!this.#classes.has(name)) {
      this.#classes.add(name);
      this.#sheet.insertRule(
        `.${name} { background: ${background ?? "none"}; ${declarations(style)} }`,
      );
    }
    return background ? `${name} painted` : PLAIN.test(text) ? name : `${name} foreign`;
  }
}

/**
 * Whether a cell can share the box that another began.
 * @param {Cell} first
 * @param {Cell} next
 */
function continues(first, next) {
  if (next.text === "") return true;
  if (next.text === " " && !((first.style | next.style) & MARKS_A_SPACE) && PLAIN.test(first.text))
    return true;
  if (next.style !== first.style) return false;
  if (RIGHT_TO_LEFT.test(first.text)) return next.text === " " || RIGHT_TO_LEFT.test(next.text);
  return PLAIN.test(first.text)
    ? PLAIN.test(next.text)
    : next.text === first.text && STRETCHY.includes(next.text);
}
