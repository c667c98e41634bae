// What is where in a battle.

/** @import { Entity, Event, Status } from "../../../types/siege/campaign" */
/** @import { Scene as SceneOf } from "../../match/scene.js" */
import { scatter } from "../../draw/brush.js";
import { middle, strideOf } from "../../match/scene.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */

/** @param {Entity} entity */
export const isBuilding = (entity) => entity.level !== undefined;
/** The viewer's, or else the first. @param {Scene} scene */
export const featured = ({ entities, seat, status }) =>
  survey(entities).units.find((it) =>
    seat === undefined || status.onlooker ? it.facing : it.seat === seat,
  );

/** In order. @param {Scene} scene */
export function spawnPoints({ terrain }) {
  return ["1", "2", "3"].map((digit) => {
    const y = terrain.findIndex((row) => row.includes(digit));
    return { x: terrain[y]?.indexOf(digit) ?? 0, y };
  });
}

/**
 * Troops may share a cell, so each keeps a little to one side of its middle.
 * @param {Scene} scene
 * @param {Entity} unit
 */
export function placeOf(scene, unit) {
  const isSwift = unit.kind === "balloon" || unit.kind === "healer";
  const ticks = unit.step_ticks ?? (isSwift ? 5 : 10) / (unit.raging ? 2 : 1);
  const stride = strideOf(scene, unit, ticks);
  const { x, y } = middle(stride);
  const aside = unit.facing ? 0 : scatter(unit.id, 1);
  const [dx, dy] = aside ? [(aside % 11) - 5, ((aside >> 8) % 11) - 5] : [0, 0];
  const { isWalking, wentLeft, facing } = stride;
  return { x: x + dx, y: y + dy, isWalking, wentLeft, facing };
}

/** @type {{ of?: Entity[], sorted?: ReturnType<typeof sortOut> }} */
let surveyed = {};

/** There are hundreds of entities, so they are sorted out only when one has changed. @param {Entity[]} entities */
export function survey(entities) {
  const sorted = (surveyed.of === entities && surveyed.sorted) || sortOut(entities);
  surveyed = { of: entities, sorted };
  return sorted;
}

/** @param {Entity[]} entities */
function sortOut(entities) {
  /** @type {Entity[][]} */
  const [walls, built, units] = [[], [], []];
  for (const it of entities) (it.kind === "wall" ? walls : isBuilding(it) ? built : units).push(it);
  /** @type {Map<number, Entity[]>} */
  const stacks = new Map();
  for (const troop of units.filter((it) => !it.facing)) {
    const cell = troop.y * 1000 + troop.x;
    if (!stacks.get(cell)?.push(troop)) stacks.set(cell, [troop]);
  }
  const depth = (/** @type {Entity} */ it) =>
    it.y + (it.h ?? 1) + (it.air ? 99 : 0) + (it.facing ? 0.5 : 0);
  const inDepth = [...built, ...units].sort((one, other) => depth(one) - depth(other));
  return { walls, built, units, inDepth, stacks, byId: new Map(entities.map((it) => [it.id, it])) };
}
