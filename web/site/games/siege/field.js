// The battle for a village: heroes, troops, and all that flies between them and its buildings.

/** @import { Entity, Event, Status } from "../../../types/campaign" */
/** @import { Brush, Point, Size } from "../../draw/brush.js" */
/** @import { Scene as SceneOf } from "../../match/scene.js" */
import { prefersStillness } from "../../base/device.js";
import { CELL, COLOURS, clamp, fit, lookAt, scatter } from "../../draw/brush.js";
import { seatColour } from "../../draw/sprites.js";
import {
  ahead,
  between,
  cycle,
  isSameCell,
  middle,
  sinceHurt,
  strideOf,
  worldOf,
} from "../../match/scene.js";
import {
  centreOf,
  labelBuilding,
  paintBuilding,
  paintGround,
  paintOverview,
  paintSpawnPoint,
} from "./village.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */
/** @typedef {{ x: number, y: number, radius: number, round?: boolean }} Area */

const MARGIN = 20;
/** On a small screen the camera comes this near, and follows the hero. */
const NEAR = 1.35;
const FLIGHT = 9;

/** @param {Entity} entity */
export const isBuilding = (entity) => entity.level !== undefined;
/** The viewer's, or else the first. @param {Scene} scene */
export const featured = ({ entities, seat, status }) =>
  entities.find((it) => (seat === undefined || status.onlooker ? it.facing : it.seat === seat));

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
function placeOf(scene, unit) {
  const ticks =
    unit.step_ticks ?? (/balloon|healer/.test(unit.kind) ? 5 : 10) / (unit.raging ? 2 : 1);
  const stride = strideOf(unit.facing ? scene : { ...scene, own: undefined }, unit, ticks);
  const { x, y } = middle(stride);
  const aside = (/** @type {number} */ axis) =>
    unit.facing ? 0 : (scatter(unit.id, axis) % 11) - 5;
  return { ...stride, x: x + aside(1), y: y + aside(2) };
}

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
 * @param {Brush} brush
 * @param {Area} area
 * @param {string} colour
 * @param {string} [fill]
 */
function outline({ pen }, { x, y, radius, round }, colour, fill) {
  const [at, reach] = [middle({ x, y }), (radius + 0.5) * CELL];
  pen.beginPath();
  if (round) pen.arc(at.x, at.y, Math.abs(reach), 0, 7);
  else pen.rect(at.x - reach, at.y - reach, 2 * reach, 2 * reach);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5, fillStyle: fill ?? "#0000" });
  pen.fill();
  pen.stroke();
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
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Entity} unit
 * @param {Map<number, number>} acted The ticks since each entity last struck.
 * @param {Map<number, Entity>} byId
 */
function paintUnit(brush, scene, unit, acted, byId) {
  const { x, y, isWalking, wentLeft, facing = unit.facing } = placeOf(scene, unit);
  const [age, target] = [acted.get(unit.id) ?? 99, byId.get(unit.target ?? -1)];
  const isSideways = facing === "left" || facing === "right";
  const flip = target ? centreOf(target).x < x : isSideways ? facing === "left" : wentLeft;
  const heroic =
    age < 1 ? "windup" : age < 5 ? "strike" : isWalking ? `walk${1 + cycle(2, 120)}` : "stand";
  const frame = facing
    ? heroic
    : age < 4
      ? "strike"
      : isWalking || unit.air
        ? cycle(2, 200, unit.id / 2)
        : 0;
  const feet = y + 6 - (unit.air ? FLIGHT : 0);
  const seat = unit.seat ?? 0;
  brush.oval(unit.raging ? "#ff9a3c99" : "#0004", x, y + 5, facing ? 7 : 5);
  if (facing) brush.oval(seatColour(seat), x, y + 5, 8, 1.5);
  const tint = sinceHurt(scene, unit) < 1.5 && !prefersStillness.matches ? "#fff" : undefined;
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
 * @param {string} sprite
 * @param {Point} from
 * @param {Point} to
 * @param {number} progress From 0 to 1. At any other it is not seen.
 * @param {number} size
 */
function fly(brush, sprite, from, to, progress, size = 1) {
  if (progress < 0 || progress >= 1) return;
  const { x, y } = between(from, to, progress);
  brush.sprite(sprite, x, y, { angle: Math.atan2(to.y - from.y, to.x - from.x), size });
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Map<number, Entity>} byId
 */
function paintEffects(brush, scene, byId) {
  for (const event of scene.events) {
    const age = scene.now - event.tick;
    if (age > 24) continue;
    if ("area" in event) {
      const [by, to] = [byId.get(event.by), middle(event.area)];
      const from = by ? (isBuilding(by) ? centreOf(by) : placeOf(scene, by)) : to;
      const fade = Math.round(clamp(1 - age / 8) * 9);
      if (event.kind === "shot" && by?.kind === "cannon") {
        const { x, y } = between(from, to, age / 3);
        if (age < 3) brush.box("#1b1626", x - 2, y - 6, 4, 4);
        brush.burst("spark", 3, to, (age - 3) / 4, 0.7);
      } else if (event.kind === "shot") {
        if (age < 3) brush.line("#e09bff", 2.5 - age / 2, [{ x: from.x, y: from.y - 18 }, to]);
        if (age < 5) outline(brush, event.area, "#0000", `#c6f${Math.round(4 - age * 0.8)}`);
      } else if (event.kind === "explosion") {
        if (fade) outline(brush, event.area, `#f63${fade}`, `#f93${fade}`);
        brush.burst("burst", 4, to, age / 10, 2.4);
      } else if (event.kind === "loosed") {
        if (age < 20) outline(brush, event.area, COLOURS.gold, "#ffd75e22");
        fly(brush, "arrow", from, to, age / 20, 2.5);
      } else {
        if (fade) outline(brush, event.area, `#fff${fade}`, `#fd6${fade >> 1}`);
        if (by?.kind === "queen" && event.kind === "attack")
          fly(brush, "arrow", from, to, age / 3, 1.3);
        brush.burst(
          event.kind === "special" ? "burst" : "spark",
          event.kind === "special" ? 4 : 3,
          to,
          age / 7,
          1.3,
        );
      }
    } else if ("ids" in event && age < 12) {
      for (const unit of event.ids.map((id) => byId.get(id))) {
        const [target, from] = [byId.get(unit?.target ?? -1), unit && placeOf(scene, unit)];
        if (!unit || !from) continue;
        if (event.kind === "healed") brush.motes(COLOURS.good, from, age);
        else if (target && unit.kind.endsWith("archer"))
          fly(brush, "arrow", from, centreOf(target), age / 4, 0.8);
        else if (target && unit.air)
          brush.burst("burst", 4, between(from, centreOf(target), 0.6), age / 6, 0.45);
      }
    } else if ("entity" in event) {
      const { entity } = event;
      const { x, y } = centreOf(entity);
      if (event.kind === "destroyed")
        brush.burst("burst", 4, { x, y }, age / 10, (entity.w ?? 1) * 0.8);
      else if (entity.facing)
        brush.sprite(`${entity.kind}.fallen`, x, y + 6, {
          seat: entity.seat ?? 0,
          alpha: 4 - age / 6,
        });
      else brush.sprite("icon.skull", x, y + 4 - age / 3, { size: 0.6, alpha: 1.5 - age / 16 });
    }
  }
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
export function paintBattle(brush, scene) {
  const [world, buildings, hero] = [
    worldOf(scene),
    scene.entities.filter(isBuilding),
    featured(scene),
  ];
  const [standing, units] = [
    scene.entities.filter((it) => it.kind !== "wall"),
    scene.entities.filter((it) => !isBuilding(it)),
  ];
  const byId = new Map(scene.entities.map((it) => [it.id, it]));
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
  paintGround(brush, world, buildings, scene.terrain);
  for (const [place, cell] of spawnPoints(scene).entries()) paintSpawnPoint(brush, cell, place + 1);
  const depth = (/** @type {Entity} */ it) =>
    it.y + (it.h ?? 1) + (it.air ? 99 : 0) + (it.facing ? 0.5 : 0);
  for (const it of standing.sort((one, other) => depth(one) - depth(other))) {
    if (!isBuilding(it)) paintUnit(brush, scene, it, acted, byId);
    else
      paintBuilding(brush, it, {
        isFiring: (acted.get(it.id) ?? 99) < 3,
        flip: (aimedAt.get(it.id) ?? 99) < it.x,
      });
  }
  for (const it of standing.filter(isBuilding)) labelBuilding(brush, it);
  for (const unit of units) {
    const stack = units.filter((it) => !it.facing && isSameCell(it, unit));
    if (stack.length < 4 || stack[0] !== unit || brush.scale < 1) continue;
    const { x, y } = placeOf(scene, unit);
    brush.text(`×${stack.length}`, x + 10, y - 12);
  }
  if (hero && hero.seat === scene.seat) paintSights(brush, scene, hero);
  paintEffects(brush, scene, byId);
  if (brush.sight.width > 0.9 * world.width) return;
  /** @type {[string, Entity[]][]} */
  const dots = [
    ["#777", buildings],
    ["#d9a95f", standing.filter(isBuilding)],
    [COLOURS.harm, standing.filter((it) => it.range)],
    [seatColour(0, 3), units],
    ["#fff", units.filter((it) => it.facing)],
  ];
  paintOverview(brush, world, dots, spawnPoints(scene));
}
