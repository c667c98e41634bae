// Paints the battle for a village, through a camera that follows the hero.

/** @import { Entity } from "../../../types/siege/campaign" */
/** @import { Brush, Size } from "../../draw/brush.js" */
/** @import { Scene } from "./survey.js" */
import { prefersStillness } from "../../base/device.js";
import { CELL, COLOURS, fit, lookAt } from "../../draw/brush.js";
import { seatColour } from "../../draw/sprites.js";
import { ahead, cycle, middle, sinceHurt, worldOf } from "../../match/scene.js";
import { outline, paintEffects } from "./effects.js";
import { featured, isBuilding, placeOf, spawnPoints, survey } from "./survey.js";
import {
  centreOf,
  labelBuilding,
  paintBuilding,
  paintGround,
  paintOverview,
  paintSpawnPoint,
} from "./village.js";

const MARGIN = 20;
/** On a small screen the camera comes this near, and follows the hero. */
const NEAR = 1.35;
const FLIGHT = 9;

/**
 * @param {Scene} scene
 * @param {Size} size
 */
export function camera(scene, size) {
  const [world, hero] = [worldOf(scene), featured(scene)];
  const whole = fit(world, size, MARGIN);
  const near = Math.min(NEAR, size.height / (world.height + MARGIN));
  if (!hero || scene.memo.showsAll || near < 1.25 * whole)
    return lookAt({ x: 0, y: 0 }, whole, world, size, MARGIN);
  // The Queen needs to see what she shoots at.
  const reach = scene.status.heroes.find((it) => it.kind === hero.kind)?.attack.ahead ?? 0;
  const { x, y, facing } = placeOf(scene, hero);
  const lead = prefersStillness.matches ? 0 : (reach * CELL) / 2;
  return lookAt(ahead({ x, y }, facing ?? hero.facing ?? "right", lead), near, world, size, MARGIN);
}

/**
 * Where the player's two attacks would land.
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Entity} hero
 */
function paintSights(brush, scene, hero) {
  const facts = scene.status.heroes.find((it) => it.kind === hero.kind);
  if (!facts || !hero.facing || scene.status.phase !== "battle") return;
  const from = scene.own ?? { ...hero, facing: undefined };
  const aimed = (/** @type {typeof facts.attack} */ attack) => ({
    ...attack,
    ...ahead(from, from.facing ?? hero.facing ?? "right", attack.ahead),
  });
  outline(brush, aimed(facts.attack), "#fffc", "#fff2");
  brush.pen.setLineDash([4, 4]);
  if (scene.now >= (hero.special_at ?? 0)) outline(brush, aimed(facts.special), "#ffd75eaa");
  brush.pen.setLineDash([]);
}

/**
 * @param {number} age The ticks since it last struck.
 * @param {boolean} isWalking
 */
function heroFrame(age, isWalking) {
  if (age < 5) return age < 1 ? "windup" : "strike";
  return isWalking ? `walk${1 + cycle(2, 120)}` : "stand";
}

/**
 * @param {Entity} troop
 * @param {number} age
 * @param {boolean} isWalking
 */
function troopFrame({ air, id }, age, isWalking) {
  if (age < 4) return "strike";
  return isWalking || air ? cycle(2, 200, id / 2) : 0;
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Entity} unit
 * @param {Map<number, number>} acted The ticks since each entity last struck.
 * @param {Map<number, Entity>} byId
 */
function paintUnit(brush, scene, unit, acted, byId) {
  const { x, y, isWalking, wentLeft, facing = unit.facing } = placeOf(scene, unit);
  const age = acted.get(unit.id) ?? 99;
  const target = byId.get(unit.target ?? -1);
  const isSideways = facing === "left" || facing === "right";
  const flip = target ? centreOf(target).x < x : isSideways ? facing === "left" : wentLeft;
  const frame = facing ? heroFrame(age, isWalking) : troopFrame(unit, age, isWalking);
  const feet = y + 6 - (unit.air ? FLIGHT : 0);
  const seat = unit.seat ?? 0;
  if (unit.air) brush.box("#0003", x - 4, y + 4, 8, 3);
  if (facing) brush.oval(seatColour(seat), x, y + 5, 8, 1.5);
  const tint = sinceHurt(scene, unit) < 1.5 && !prefersStillness.matches ? "#ffffff" : undefined;
  brush.sprite(`${unit.kind}.${frame}`, x, feet, {
    seat,
    flip,
    tint,
    alpha: unit.hidden ? 0.5 : 1,
  });
  if (unit.raging) brush.sprite(`flame.${cycle(3, 130)}`, x + 6, feet - 10, { size: 0.45 });
  const share = unit.health / unit.max_health;
  if (share < 1)
    brush.bar(share < 0.3 ? COLOURS.harm : COLOURS.good, x, feet + 1, facing ? 16 : 9, share);
  if (facing && unit.seat === scene.seat) brush.sprite("pointer", x, feet - 26, { seat });
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
export function paintBattle(brush, scene) {
  const [world, hero] = [worldOf(scene), featured(scene)];
  const { walls, built, units, inDepth, stacks, byId } = survey(scene.entities);
  /** @type {Map<number, number>} */
  const acted = new Map();
  /** @type {Map<number, number>} */
  const aimedAt = new Map();
  for (const event of scene.events.filter((it) => scene.now - it.tick < 12)) {
    const ids = event.kind === "volley" ? event.ids : "by" in event ? [event.by] : [];
    for (const id of ids) acted.set(id, scene.now - event.tick);
    if (event.kind === "shot") aimedAt.set(event.by, event.area.x);
    if (event.kind === "explosion") brush.shake((scene.now - event.tick) / 8, 3);
  }
  paintGround(brush, world, walls, built, scene.terrain);
  for (const [place, cell] of spawnPoints(scene).entries()) paintSpawnPoint(brush, cell, place + 1);
  for (const it of inDepth) {
    if (!brush.sees(it)) continue;
    if (!isBuilding(it)) paintUnit(brush, scene, it, acted, byId);
    else
      paintBuilding(brush, it, {
        isFiring: (acted.get(it.id) ?? 99) < 3,
        flip: (aimedAt.get(it.id) ?? 99) < it.x,
      });
  }
  for (const it of built) if (brush.sees(it)) labelBuilding(brush, it);
  for (const stack of stacks.values()) {
    if (stack.length < 4 || brush.scale < 1) continue;
    // By the cell, so that two stacks' figures never meet.
    const { x, y } = middle(stack[0]);
    brush.text(`×${stack.length}`, x, y - 14);
  }
  if (hero && hero.seat === scene.seat) paintSights(brush, scene, hero);
  paintEffects(brush, scene, byId);
  if (brush.sight.width > 0.9 * world.width) return;
  /** @type {[string, Entity[]][]} */
  const dots = [
    ["#d9a95f", built],
    [COLOURS.harm, built.filter((it) => it.range)],
    [seatColour(0, 3), units],
    ["#fff", units.filter((it) => it.facing)],
  ];
  paintOverview(brush, world, dots, spawnPoints(scene));
}
