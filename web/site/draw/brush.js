// Paints on a canvas through a camera. Places and sizes are in pixels of art, 16 to a cell.

import { prefersStillness } from "../base/device.js";
import { picture, pinOf } from "./sprites.js";

/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ x: number, y: number }} Point
 *
 * The point in the middle of the canvas, and how many of the page's pixels make one of art.
 * It cuts from one `world` to another, and glides within one.
 * @typedef {Point & { scale: number, world?: string }} Camera
 *
 * @typedef {object} Look
 * @property {number} [seat]
 * @property {boolean} [flip] It faces left.
 * @property {string} [tint]
 * @property {number} [alpha]
 * @property {number} [size] A multiple of its own.
 * @property {number} [angle] It is turned about its pin by this much, and placed by its pin.
 */

export const CELL = 16;
export const INK = "#1b1626";
export const COLOURS = { harm: "#ff6b5e", good: "#8ee87a", gold: "#ffd75e", plain: "#fff8e8" };

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least = 0, most = 1) => Math.max(least, Math.min(most, value));

/**
 * A whole number that looks random, and is always the same for these two.
 * @param {number} x
 * @param {number} y
 */
export const scatter = (x, y) => Math.imul((x * 73856093) ^ (y * 19349663), 2654435761) >>> 12;

/**
 * A camera that looks at a point, and shows no more beyond the world's edge than it must.
 * @param {Point} point
 * @param {number} scale
 * @param {Size} world
 * @param {Size} size
 * @param {number} margin
 */
export function lookAt({ x, y }, scale, world, size, margin) {
  const along = (/** @type {number} */ at, /** @type {keyof Size} */ side) => {
    const half = size[side] / scale / 2 - margin;
    return 2 * half >= world[side] ? world[side] / 2 : clamp(at, half, world[side] - half);
  };
  return { x: along(x, "width"), y: along(y, "height"), scale };
}

/**
 * The scale at which all of a world is in sight.
 * @param {Size} world
 * @param {Size} size
 * @param {number} margin
 */
export const fit = (world, size, margin) =>
  Math.min(size.width / (world.width + 2 * margin), size.height / (world.height + 2 * margin));

/** How many pixels of a word's picture make one of the page's. */
const SHARPNESS = 2;
/** @type {Map<string, HTMLCanvasElement>} */
const words = new Map();

/**
 * Outlined text is slow to draw, so each word is drawn once.
 * @param {string} text
 * @param {string} colour
 * @param {number} size
 */
function lettering(text, colour, size) {
  const key = `${text} ${colour} ${size}`;
  const known = words.get(key);
  if (known) return known;
  const canvas = document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [font, edge] = [`800 ${size * SHARPNESS}px system-ui, sans-serif`, (size * SHARPNESS) / 4];
  canvas.width = Object.assign(pen, { font }).measureText(text).width + 2 * edge;
  canvas.height = 6 * edge;
  Object.assign(pen, { font, textBaseline: "middle", lineJoin: "round", lineWidth: edge });
  Object.assign(pen, { fillStyle: colour, strokeStyle: INK });
  pen.strokeText(text, edge, 3 * edge);
  pen.fillText(text, edge, 3 * edge);
  if (words.size > 200) words.clear();
  words.set(key, canvas);
  return canvas;
}

export class Brush {
  /** The part of the world that is in sight. */
  sight = { x: 0, y: 0, width: 0, height: 0 };
  scale = 1;
  /** @type {{ key: string, brush: Brush } | undefined} */
  #backdrop;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * @param {Camera} camera
   * @param {Size} size In the page's pixels.
   */
  aim({ x, y, scale }, size) {
    const [width, height] = [size.width / scale, size.height / scale];
    this.sight = { x: x - width / 2, y: y - height / 2, width, height };
    this.scale = scale;
    const zoom = this.pen.canvas.width / width;
    const [left, top] = [this.sight.x, this.sight.y].map((edge) => Math.round(-edge * zoom));
    this.pen.setTransform(zoom, 0, 0, zoom, left, top);
    this.pen.imageSmoothingEnabled = false;
  }

  /**
   * Draws what seldom changes from one picture, which is painted again when `key` is another. That
   * picture can have a backdrop of its own.
   * @param {string} key
   * @param {Size} world
   * @param {number} margin How far it reaches beyond the world.
   * @param {(brush: Brush) => void} paint
   */
  backdrop(key, world, margin, paint) {
    const brush = this.#backdrop?.brush ?? new Brush(document.createElement("canvas"));
    const { canvas } = brush.pen;
    if (this.#backdrop?.key !== key) {
      [canvas.width, canvas.height] = [world.width + 2 * margin, world.height + 2 * margin];
      brush.pen.translate(margin, margin);
      paint(brush);
      this.#backdrop = { key, brush };
    }
    this.pen.drawImage(canvas, -margin, -margin);
  }

  /**
   * The world's part of the backdrop again, in small.
   * @param {Size} world
   * @param {number} margin
   * @param {Point & Size} to
   */
  miniature(world, margin, { x, y, width, height }) {
    const source = this.#backdrop?.brush.pen.canvas;
    if (source)
      this.pen.drawImage(source, margin, margin, world.width, world.height, x, y, width, height);
  }

  /**
   * @param {string} name
   * @param {number} x Its middle.
   * @param {number} y Its bottom.
   * @param {Look} look
   */
  sprite(name, x, y, { seat, flip, tint, alpha = 1, size = 1, angle } = {}) {
    const { pen } = this;
    if (alpha < 1) pen.globalAlpha = clamp(alpha);
    if (angle === undefined) {
      const source = picture(name, seat, tint, flip);
      const width = source.width * size;
      const height = source.height * size;
      pen.drawImage(source, x - width / 2, y - height, width, height);
    } else {
      const pin = pinOf(name);
      pen.save();
      pen.transform(flip ? -size : size, 0, 0, size, x, y);
      pen.rotate(angle);
      pen.drawImage(picture(name, seat, tint), -pin.x - 0.5, -pin.y - 0.5);
      pen.restore();
    }
    if (alpha < 1) pen.globalAlpha = 1;
  }

  /**
   * @param {string} name
   * @param {number} column
   * @param {number} row
   */
  tile(name, column, row) {
    this.sprite(name, (column + 0.5) * CELL, (row + 1) * CELL);
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  box(colour, x, y, width, height) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  /**
   * Whether anything that stands on a cell could be in sight, by its column.
   * @param {Point} cell
   */
  sees({ x }) {
    return (x + 4) * CELL > this.sight.x && (x - 2) * CELL < this.sight.x + this.sight.width;
  }

  /** @param {string} colour */
  fill(colour) {
    const { x, y, width, height } = this.sight;
    this.box(colour, x - 8, y - 8, width + 16, height + 16);
  }

  /**
   * A flat oval on the ground: a shadow, or with a `line` a ring.
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   * @param {number} [line]
   */
  oval(colour, x, y, radius, line) {
    const { pen } = this;
    pen.beginPath();
    pen.ellipse(x, y, Math.abs(radius), Math.abs(radius) * 0.42, 0, 0, 7);
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: line ?? 1 });
    if (line) pen.stroke();
    else pen.fill();
  }

  /**
   * @param {string} colour
   * @param {number} width
   * @param {Point[]} points
   */
  line(colour, width, points) {
    const { pen } = this;
    pen.beginPath();
    for (const { x, y } of points) pen.lineTo(x, y);
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" }).stroke();
  }

  /**
   * @param {string} colour
   * @param {number} x Its middle.
   * @param {number} y
   * @param {number} width
   * @param {number} share
   */
  bar(colour, x, y, width, share) {
    this.box(INK, x - width / 2 - 1, y - 1, width + 2, 4);
    this.box(colour, x - width / 2, y, width * clamp(share), 2);
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} colour
   * @param {number} size In the page's pixels, whatever the camera's scale.
   */
  text(text, x, y, colour = COLOURS.plain, size = 14) {
    const source = lettering(text, colour, Math.round(size));
    const [width, height] = [source.width, source.height].map((it) => it / SHARPNESS / this.scale);
    this.pen.imageSmoothingEnabled = true;
    this.pen.drawImage(source, x - width / 2, y - height / 2, width, height);
    this.pen.imageSmoothingEnabled = false;
  }

  /**
   * A figure or a word that rises and fades.
   * @param {string} text
   * @param {Point} from
   * @param {number} progress From 0 to 1. At any other it is not seen.
   * @param {string} colour
   * @param {number} size
   */
  floater(text, { x, y }, progress, colour, size = 18) {
    if (progress < 0 || progress >= 1) return;
    const rise = prefersStillness.matches ? 1 : 1 - (1 - progress) ** 3;
    this.pen.globalAlpha = clamp(4 * (1 - progress));
    this.text(text, x, y - (rise * 1.4 * size) / this.scale, colour, size);
    this.pen.globalAlpha = 1;
  }

  /**
   * Plays the sprites `NAME.0` and on, centred on a point.
   * @param {string} name
   * @param {number} frames
   * @param {Point} at
   * @param {number} progress From 0 to 1. At any other it is not seen.
   * @param {number} size
   */
  burst(name, frames, { x, y }, progress, size = 1) {
    if (progress < 0 || progress >= 1) return;
    const frame = `${name}.${Math.floor(progress * frames)}`;
    this.sprite(frame, x, y + (picture(frame).height * size) / 2, { size });
  }

  /**
   * Specks that drift up round a point.
   * @param {string} colour
   * @param {Point} at
   * @param {number} age In ticks.
   */
  motes(colour, { x, y }, age) {
    for (let speck = 0; speck < 7; speck++) {
      const rise = prefersStillness.matches ? speck * 3 : (age * 1.2 + speck * 7) % 22;
      this.box(colour, x - 9 + (scatter(speck, 3) % 18), y - rise, 1.5, 1.5);
    }
  }

  /**
   * Jolts all that is drawn after it.
   * @param {number} progress From 0 to 1. At any other it does nothing.
   * @param {number} strength
   */
  shake(progress, strength) {
    if (prefersStillness.matches || progress < 0 || progress >= 1) return;
    const reach = strength * (1 - progress);
    this.pen.translate(Math.sin(progress * 23) * reach, Math.cos(progress * 17) * reach * 0.6);
  }
}
