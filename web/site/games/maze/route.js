// The way to a cell that has been tapped, over what is known of the maze.

/** @import { Point } from "../../draw/brush.js" */
/** @import { Direction } from "../../match/scene.js" */
/** @import { Scene } from "./field.js" */
import { ahead, DIRECTIONS, isSameCell } from "../../match/scene.js";
import { creatures, isMonster } from "./field.js";

/** A way round a monster is taken if it is less than this many steps longer. */
const MONSTER_STEPS = 24;

/**
 * Empty if there is none.
 * @param {Scene} scene
 * @param {Point} from
 * @param {Point} to
 * @returns {(Point & { way: Direction })[]}
 */
export function findRoute(scene, from, to) {
  const monsters = new Set(
    creatures(scene)
      .filter(isMonster)
      .map(({ x, y }) => `${x} ${y}`),
  );
  const seen = new Set([`${from.x} ${from.y}`]);
  /** Routes by their cost. @type {(Point & { way: Direction })[][][]} */
  const waiting = [[[]]];
  for (let cost = 0; cost < waiting.length; cost++) {
    for (const route of waiting[cost] ?? []) {
      const end = route.at(-1) ?? from;
      if (isSameCell(end, to)) return route;
      for (const way of DIRECTIONS) {
        const cell = ahead(end, way);
        const name = `${cell.x} ${cell.y}`;
        if (seen.has(name) || scene.terrain[cell.y]?.[cell.x] !== "-") continue;
        seen.add(name);
        const later = cost + (monsters.has(name) ? MONSTER_STEPS : 1);
        waiting[later] ??= [];
        waiting[later].push([...route, { ...cell, way }]);
      }
    }
  }
  return [];
}
