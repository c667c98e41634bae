// A village's ground and buildings, as a siege, the editor and a village's page all paint them.

/** @import { Design, Plan } from "../../../types/protocol" */
/** @import { Brush, Point, Size } from "../../draw/brush.js" */
import { CELL, COLOURS, INK, scatter } from "../../draw/brush.js";
import { middle } from "../../match/scene.js";

/**
 * @typedef {Point & { kind: string }
 *   & Partial<Record<"w" | "h" | "level" | "range" | "blast" | "health" | "max_health", number | null>>
 * } Building
 */

const BEYOND = 18;

/**
 * The middle of a building's footprint, in pixels of art.
 * @param {Building} building
 */
export const centreOf = ({ x, y, w, h }) => ({
  x: (x + (w ?? 1) / 2) * CELL,
  y: (y + (h ?? 1) / 2) * CELL,
});

/**
 * The square of the distance from a cell to a building's nearest one.
 * @param {Building} building
 * @param {Point} cell
 */
export function gapTo({ x, y, w, h }, cell) {
  const along = (
    /** @type {number} */ at,
    /** @type {number} */ start,
    /** @type {number} */ size,
  ) => Math.max(start - at, 0, at - (start + size - 1));
  return along(cell.x, x, w ?? 1) ** 2 + along(cell.y, y, h ?? 1) ** 2;
}

/**
 * The grass, with what is in a defence's range dotted, the woods around, and the walls.
 * @param {Brush} brush
 * @param {Size} world
 * @param {Building[]} walls
 * @param {Building[]} built All other buildings.
 * @param {string[]} terrain Where buildings have stood.
 */
export function paintGround(brush, world, walls, built, terrain = []) {
  /** @param {Building[]} some @param {(one: Building) => number} look */
  const hash = (some, look) =>
    some.reduce((sum, it) => (Math.imul(sum, 31) + scatter(it.x, it.y) + look(it)) | 0, 0);
  const size = `${world.width} ${world.height}`;
  const marks = `${size} ${hash(built, (it) => it.range ?? 0)}`;
  const key = `${marks} ${hash(walls, (it) => it.level ?? 0)}`;
  const margin = BEYOND * CELL;
  if (
    brush.sight.height > world.height + 2 * margin ||
    brush.sight.width > world.width + 2 * margin
  )
    brush.fill("#2f5a33");
  // Each layer changes less often than the one that is painted on it.
  brush.backdrop(key, world, margin, (walled) => {
    walled.backdrop(marks, world, margin, (marked) => {
      marked.backdrop(size, world, margin, (land) => paintLand(land, world));
      paintMarks(marked, world, built, terrain);
    });
    for (const wall of walls.sort((one, other) => one.y - other.y))
      paintBuilding(walled, { ...wall, health: wall.max_health });
  });
  for (const wall of walls) paintCracks(brush, wall);
}

/**
 * @param {Brush} brush
 * @param {Size} world
 * @param {Building[]} built
 * @param {string[]} terrain
 */
function paintMarks(brush, world, built, terrain) {
  const defences = built.filter((it) => it.range);
  for (let y = 0; y < world.height / CELL; y++) {
    for (let x = 0; x < world.width / CELL; x++) {
      if (terrain[y]?.[x] === ":" && !built.some((it) => gapTo(it, { x, y }) === 0)) {
        brush.tile("dirt", x, y);
        brush.tile(`rubble.${scatter(x, y) % 2}`, x, y);
      }
      if (defences.some((it) => gapTo(it, { x, y }) <= (it.range ?? 0) ** 2)) {
        brush.box("#c8281e26", x * CELL, y * CELL, CELL, CELL);
        brush.box("#a3201a", x * CELL + 7, y * CELL + 7, 2, 2);
      }
    }
  }
}

/**
 * @param {Brush} brush
 * @param {Building} building
 */
function paintCracks(brush, building) {
  const share = (building.health ?? 1) / (building.max_health ?? 1);
  if (share > 2 / 3) return;
  const { x, y } = centreOf(building);
  brush.sprite(share > 1 / 3 ? "cracks.0" : "cracks.1", x, y + 8);
}

/**
 * @param {Brush} brush
 * @param {Size} world
 */
function paintLand(brush, world) {
  const [columns, rows] = [world.width / CELL, world.height / CELL];
  /** @param {(x: number, y: number, outside: number) => void} paint */
  const everywhere = (paint) => {
    for (let y = -BEYOND; y < rows + BEYOND + 1; y++)
      for (let x = -BEYOND; x < columns + BEYOND; x++)
        paint(x, y, Math.max(-x, -y, x + 1 - columns, y + 1 - rows));
  };
  everywhere((x, y, outside) => {
    brush.tile(`grass.${scatter(x, y) % 4}`, x, y);
    if (outside > 0) brush.box("#10281855", x * CELL, y * CELL, CELL, CELL);
  });
  everywhere((x, y, outside) => {
    const plant = outside > 1 ? ["tree", "tree", "bush"] : outside ? ["bush", "flowers"] : [];
    const name = plant[scatter(y, x) % 7];
    if (name && outside > 0) brush.tile(name, x, y);
  });
}

/**
 * @param {Brush} brush
 * @param {Building} building
 * @param {{ isFiring?: boolean, flip?: boolean, tint?: string, alpha?: number }} look
 */
export function paintBuilding(brush, building, { isFiring, ...look } = {}) {
  const { kind, level, blast, h } = building;
  const { x, y } = centreOf(building);
  const bottom = y + ((h ?? 1) * CELL) / 2;
  const wall = blast ? "wall.powder" : `wall.${level === 1 ? 1 : 2}`;
  brush.sprite(kind === "wall" ? wall : kind + (isFiring ? ".fire" : ""), x, bottom, look);
  paintCracks(brush, building);
}

/**
 * A building's health, and a defence's level, over all else.
 * @param {Brush} brush
 * @param {Building} building
 */
export function labelBuilding(brush, building) {
  const { level, range, health, max_health, w, h } = building;
  const { x, y } = centreOf(building);
  const [width, bottom] = [(w ?? 1) * CELL, y + ((h ?? 1) * CELL) / 2];
  const share = (health ?? 1) / (max_health ?? 1);
  if (share < 1) brush.bar(COLOURS.gold, x, bottom - 2, width - 4, share);
  if (range && level && brush.scale >= 1) brush.text(`${level}`, x + width / 2 - 1, bottom - 7);
}

/**
 * @param {Brush} brush
 * @param {Point} cell
 * @param {number} number
 */
export function paintSpawnPoint(brush, cell, number) {
  const { x, y } = middle(cell);
  brush.sprite("flag", x, y + 2);
  brush.text(`${number}`, x + 2, y + 3, COLOURS.gold, Math.max(16, 12 * brush.scale));
}

/**
 * A plan's buildings, as a siege would have them.
 * @param {Plan} plan
 * @param {Design[]} designs
 * @returns {Building[]}
 */
export function buildingsOf({ plots }, designs) {
  return plots.map((plot) => {
    const { w, h, ranges, explodes } = designs.find((it) => it.kind === plot.kind) ?? designs[0];
    return {
      ...plot,
      w,
      h,
      range: ranges[plot.level ?? 0],
      blast: Number(explodes[plot.level ?? 0]),
    };
  });
}

/** @param {Plan} plan */
export const sizeOf = ({ width, height }) => ({ width: width * CELL, height: height * CELL });

/**
 * @param {Brush} brush
 * @param {Plan} plan
 * @param {Design[]} designs
 */
export function paintPlan(brush, plan, designs) {
  const all = buildingsOf(plan, designs).sort(
    (one, other) => one.y + (one.h ?? 1) - other.y - (other.h ?? 1),
  );
  const [walls, built] = [true, false].map((is) => all.filter((it) => is === (it.kind === "wall")));
  paintGround(brush, sizeOf(plan), walls, built);
  for (const it of built) paintBuilding(brush, it);
  for (const it of built) labelBuilding(brush, it);
  for (const [place, cell] of plan.marks.entries()) {
    const { x, y } = middle(cell);
    if (place < 3) paintSpawnPoint(brush, cell, place + 1);
    else brush.sprite("king.stand", x, y + 7);
  }
}

/**
 * The whole village in small, in the corner, with the part that is in sight framed.
 * @param {Brush} brush
 * @param {Size} world
 * @param {[string, Building[]][]} dots Those of each colour.
 * @param {Point[]} spawnPoints
 */
export function paintOverview(brush, world, dots, spawnPoints) {
  const { sight, scale } = brush;
  const cell = 3 / scale;
  const corner = { x: sight.x + 10 / scale, y: sight.y + 10 / scale };
  const [width, height] = [world.width, world.height].map((it) => (it / CELL) * cell);
  brush.box(`${INK}cc`, corner.x - cell, corner.y - cell, width + 2 * cell, height + 2 * cell);
  const [left, right] = [sight.x, sight.x + sight.width].map((it) =>
    Math.max(0, Math.min(width, (it / CELL) * cell)),
  );
  brush.pen.globalAlpha = 0.6;
  brush.miniature(world, BEYOND * CELL, { ...corner, width, height });
  brush.pen.globalAlpha = 1;
  brush.box("#fff3", corner.x + left, corner.y, right - left, height);
  for (const [fillStyle, some] of dots) {
    brush.pen.beginPath();
    for (const { x, y, w, h } of some)
      brush.pen.rect(corner.x + x * cell, corner.y + y * cell, (w ?? 1) * cell, (h ?? 1) * cell);
    Object.assign(brush.pen, { fillStyle }).fill();
  }
  for (const [place, { x, y }] of spawnPoints.entries())
    brush.text(
      `${place + 1}`,
      corner.x + (x + 0.5) * cell,
      corner.y + (y + 0.5) * cell,
      COLOURS.gold,
    );
}
