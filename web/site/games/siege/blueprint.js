// What can be done to a village that is being edited, and its file's text. The server reads that text,
// and gives the sizes, costs and ranges.

/** @import { Design, Plan, Plot } from "../../../types/protocol" */
/** @import { Point } from "../../draw/brush.js" */
import { isSameCell } from "../../match/scene.js";
import { buildingsOf, gapTo } from "./village.js";

const MARKS = "123@";
/** For a building at a level that its usual glyph does not have. A file ignores case. */
const SPARE_GLYPHS = "=XYZABDEFGIJKLMNOPQRSUV456789";
const NO_ROOM = "There is no room for it there.";

/**
 * Along the row first, and then the column, so that two lines make a ring.
 * @param {Point} from
 * @param {Point} to
 */
export function line(from, to) {
  const span = (/** @type {number} */ one, /** @type {number} */ other) =>
    Array.from({ length: Math.abs(one - other) + 1 }, (_, step) => Math.min(one, other) + step);
  return [
    ...span(from.x, to.x).map((x) => ({ x, y: from.y })),
    ...span(from.y, to.y).map((y) => ({ x: to.x, y })),
  ];
}

/** Each edit gives why it was not made, or else nothing. */
export class Blueprint {
  /**
   * @param {Plan} plan It is copied.
   * @param {Design[]} designs
   */
  constructor(plan, designs) {
    this.plan = structuredClone(plan);
    this.designs = designs;
  }

  /**
   * @param {string} kind
   * @param {number | null | undefined} level
   */
  cost(kind, level) {
    return this.designs.find((it) => it.kind === kind)?.costs[level ?? 0] ?? 0;
  }

  get spent() {
    return this.plan.plots.reduce((sum, it) => sum + this.cost(it.kind, it.level), 0);
  }

  /** @param {Point} cell */
  contains({ x, y }) {
    return x >= 0 && y >= 0 && x < this.plan.width && y < this.plan.height;
  }

  /**
   * @param {Point} cell
   * @returns {Plot | Point | undefined} A building, a spawn point or the hero's start.
   */
  pieceAt(cell) {
    const { plots, marks } = this.plan;
    const place = buildingsOf(this.plan, this.designs).findIndex((it) => gapTo(it, cell) === 0);
    return plots[place] ?? marks.find((it) => isSameCell(it, cell));
  }

  /** @param {Point & { kind?: string }} piece */
  cellsOf({ x, y, kind }) {
    const { w = 1, h = 1 } = this.designs.find((it) => it.kind === kind) ?? {};
    return Array.from({ length: w * h }, (_, place) => ({
      x: x + (place % w),
      y: y + Math.floor(place / w),
    }));
  }

  /**
   * @param {Point} piece
   * @param {Point} [beside] What may be in its way.
   */
  #hasRoom(piece, beside) {
    return this.cellsOf(piece).every(
      (cell) => this.contains(cell) && [undefined, beside].includes(this.pieceAt(cell)),
    );
  }

  /**
   * On a building of the same kind, it sets the level.
   * @param {Plot} plot
   */
  place(plot) {
    const old = this.pieceAt(plot);
    if (old && "kind" in old && old.kind === plot.kind) return this.setLevel(plot, plot.level);
    if (!this.#hasRoom(plot)) return NO_ROOM;
    this.plan.plots.push(plot);
  }

  /**
   * @param {Point} cell
   * @param {Plot["level"]} level
   */
  setLevel(cell, level) {
    const piece = this.pieceAt(cell);
    if (!piece || !("kind" in piece)) return "No building is there.";
    piece.level = level;
  }

  /** @param {Point} cell */
  remove(cell) {
    const piece = this.pieceAt(cell);
    if (!piece) return "No building is there.";
    if (!("kind" in piece) || piece.kind === "town_hall")
      return "Every village needs that. You can move it.";
    this.plan.plots = this.plan.plots.filter((it) => it !== piece);
  }

  /**
   * Moves whatever is on `from`, so that this part of it comes to be on `to`.
   * @param {Point} from
   * @param {Point} to
   */
  shift(from, to) {
    const piece = this.pieceAt(from);
    if (!piece) return "Nothing is there to move.";
    const moved = { ...piece, x: piece.x + to.x - from.x, y: piece.y + to.y - from.y };
    if (!this.#hasRoom(moved, piece)) return NO_ROOM;
    Object.assign(piece, moved);
  }

  text() {
    const { name, width, height, plots, marks } = this.plan;
    const [lines, spare] = [[`name: ${name}`], [...SPARE_GLYPHS]];
    const rows = Array.from({ length: height }, () => Array(width).fill("."));
    for (const [place, { x, y }] of marks.entries()) rows[y][x] = MARKS[place];
    for (const design of this.designs) {
      const [own, kind] = [
        plots.filter((it) => it.kind === design.kind),
        design.kind.replace("_", " "),
      ];
      const levels = [...new Set(own.map((it) => it.level ?? 0))].sort();
      for (const level of levels) {
        const glyph = level === levels[0] ? design.glyph : spare.shift();
        if (level)
          lines.push(level === levels[0] ? `${kind}: ${level}` : `${glyph}: ${kind} ${level}`);
        const cells = own
          .filter((it) => (it.level ?? 0) === level)
          .flatMap((it) => this.cellsOf(it));
        for (const { x, y } of cells) rows[y][x] = glyph;
      }
    }
    return [...lines, "", ...rows.map((row) => row.join("")), ""].join("\n");
  }
}

/**
 * The comments in a village's text, a line each: what follows a `#` that stands alone, and any setting
 * with a `#` before it.
 * @param {string} village
 */
export function commentsIn(village) {
  const found = village
    .split(/[\r\n]/)
    .map((line) => line.match(/^\s*#(?!:).*:.*|(?:^|\s)#(?:\s.*)?$/)?.[0].trim());
  return found.map((comment) => (comment ? `${comment}\n` : "")).join("");
}
