// The field of the tactical duel: pillars, the marks of attacks, the fire, and the two duelists.

/** @import { Entity, Event, Status } from "../../../types/arena/tactical" */
/** @import { Brush, Point, Size } from "../../draw/brush.js" */
/** @import { Scene as SceneOf } from "../../match/scene.js" */
/** @import { Loadout, Pose } from "./figure.js" */
import { prefersStillness } from "../../base/device.js";
import { CELL, COLOURS, clamp, fit, lookAt, scatter } from "../../draw/brush.js";
import { seatColour } from "../../draw/sprites.js";
import { between, cycle, middle, sinceHurt, strideOf, worldOf } from "../../match/scene.js";
import { paintFigure, paintLightning } from "./figure.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */
/** @typedef {Extract<Entity, { seat: number }>} Character */
/** @typedef {Extract<Entity, { kind: "mark" }>} Mark */

const MARGIN = 10;
/** How far the scenery reaches beyond the fence. */
const BEYOND = 16 * CELL;
/** The camera comes no nearer than this, unless the whole field is larger still. */
const NEAREST = 2.1;
/** For how long ground smoulders before it burns. */
const WARNING_TICKS = 40;

/** @param {Scene} scene */
export const characters = ({ entities }) => entities.filter((it) => "seat" in it);
/** @param {Scene} scene */
const marks = ({ entities }) => entities.filter((it) => it.kind === "mark");

/**
 * @param {Scene} scene
 * @param {Character} character
 */
function strideIn(scene, character) {
  const isCharging = character.doing?.deed === "charge";
  return strideOf(scene, character, isCharging ? 1 : scene.status.sides[character.seat].step_ticks);
}

/**
 * On a small screen it closes in as the duelists do.
 * @param {Scene} scene
 * @param {Size} size
 */
export function camera(scene, size) {
  const world = worldOf(scene);
  const whole = fit(world, size, MARGIN);
  const [one, other] = characters(scene).map((it) => middle(strideIn(scene, it)));
  if (!other || prefersStillness.matches) return lookAt({ x: 0, y: 0 }, whole, world, size, MARGIN);
  const both = { width: Math.abs(one.x - other.x), height: Math.abs(one.y - other.y) };
  const scale = Math.max(whole, Math.min(NEAREST, fit(both, size, 3.5 * CELL)));
  return lookAt(between(one, other, 0.5), scale, world, size, MARGIN);
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
function paintGround(brush, { terrain }) {
  const [columns, rows, beyond] = [terrain[0]?.length ?? 0, terrain.length, BEYOND / CELL];
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++) {
      brush.tile(`sand.${scatter(x, y) % 4}`, x, y);
      // A faint check, to count steps by.
      if ((x + y) % 2) brush.box("#5a30100f", x * CELL, y * CELL, CELL, CELL);
    }
  }
  // The crowd fills whatever room a tall screen has above and below.
  for (const y of [-132, -92, -52, -12, ...[60, 100, 140, 180].map((it) => rows * CELL + it)]) {
    for (let x = -beyond; x < columns + beyond; x += 2)
      brush.sprite(`stands.${scatter(x, y) % 2}`, x * CELL + 8, y);
    brush.box("#241f3666", -BEYOND, y - 40, columns * CELL + 2 * BEYOND, 40);
  }
  for (let x = 0; x < columns; x++) for (const y of [-1, rows]) brush.tile("fence", x, y);
  for (let y = -1; y <= rows; y++)
    for (const x of [-0.7, columns - 0.3]) brush.tile("fence.side", x, y);
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
function paintFire(brush, { terrain, status: { fire }, now }) {
  if (!fire) return;
  /** @param {typeof fire.safe} area @param {number} x @param {number} y */
  const holds = (area, x, y) =>
    x >= area.x && x < area.x + area.w && y >= area.y && y < area.y + area.h;
  for (const [y, row] of terrain.entries()) {
    for (let x = 0; x < row.length; x++) {
      const flame = `flame.${cycle(3, 130, scatter(x, y) % 3)}`;
      const [left, bottom] = [(x + 0.5) * CELL, (y + 1) * CELL];
      if (!holds(fire.safe, x, y)) {
        brush.box("#5a140a88", x * CELL, y * CELL, CELL, CELL);
        brush.sprite(flame, left, bottom);
      } else if (!holds(fire.next, x, y) && fire.closes_at - now < WARNING_TICKS) {
        brush.box("#5a140a40", x * CELL, y * CELL, CELL, CELL);
        brush.sprite(flame, left, bottom - 4, { size: 0.4 });
      }
    }
  }
}

/**
 * A threat is crossed, and fills as it nears. The viewer's own is only a pale patch.
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Mark} mark
 */
function paintMark(brush, scene, { owner, cells, lands_at, deed }) {
  const began = characters(scene).find((it) => it.seat === owner)?.doing?.began_at ?? -1e9;
  const progress = clamp((scene.now - began) / (lands_at - began));
  const isSpent = scene.now >= lands_at && deed !== "fireball" && deed !== "charge";
  const colour = scene.seat === undefined ? seatColour(owner) : "#e0281e";
  for (const [x, y] of cells.map((cell) => cell.map((it) => it * CELL))) {
    if (isSpent || owner === scene.seat) {
      brush.box(isSpent ? "#fff8" : "#fff6", x + 1, y + 1, CELL - 2, CELL - 2);
      continue;
    }
    const inset = 1 + 7 * (1 - progress);
    brush.box(`${colour}55`, x + 0.5, y + 0.5, CELL - 1, CELL - 1);
    brush.box(`${colour}99`, x + inset, y + inset, CELL - 2 * inset, CELL - 2 * inset);
    for (const [from, to] of [
      [5, 11],
      [11, 5],
    ])
      brush.line("#50100c", 1, [
        { x: x + 5, y: y + from },
        { x: x + 11, y: y + to },
      ]);
  }
}

/**
 * @param {Scene} scene
 * @param {Character} character
 * @returns {Pose}
 */
function poseOf(scene, character) {
  const { seat, health, doing, ready_at } = character;
  const { now, status } = scene;
  if (health <= 0) return sinceHurt(scene, character) < 4 ? "hurt" : "fallen";
  if (status.result?.winner === seat && now > status.result.ended_at + 8) return "cheer";
  if (doing && !status.result)
    return doing.deed === "heal" ? "guard" : now < doing.lands_at ? "windup" : "strike";
  const hasStruck = (/** @type {Mark} */ it) =>
    it.owner === seat && Math.abs(now - it.lands_at - 1) < 3;
  if (marks(scene).some(hasStruck)) return "strike";
  if (sinceHurt(scene, character) < 5) return "hurt";
  if (strideIn(scene, character).isWalking) return "walk";
  return now >= status.deadline && ready_at > now + 1 ? "spent" : "stand";
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Character} character
 */
function paintCharacter(brush, scene, character) {
  const { seat, doing, ready_at } = character;
  const [at, pose] = [middle(strideIn(scene, character)), poseOf(scene, character)];
  const foe = characters(scene).find((it) => it.seat !== seat) ?? character;
  const flip = foe.x === character.x ? seat === 1 : foe.x < character.x;
  const feet = { x: at.x, y: at.y + 6 };
  const tint = sinceHurt(scene, character) < 2 && !prefersStillness.matches ? "#ffffff" : undefined;
  brush.oval(seatColour(seat), feet.x, feet.y - 1, 7.5, 1.5);
  paintFigure(brush, feet, scene.status.sides[seat].loadout, { seat, pose, flip, tint });
  const glow = {
    heal: COLOURS.good,
    fireball: "#ff9a3c",
    lightning_bolt: "#9fdcff",
    blow: "",
    charge: "",
  };
  if (doing && glow[doing.deed]) brush.motes(glow[doing.deed], feet, scene.now);
  // How long it is still rooted.
  if (pose === "spent")
    brush.bar(COLOURS.gold, feet.x, feet.y + 2, 14, (ready_at - scene.now) / 24);
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
function paintBlows(brush, scene) {
  const placeOf = (/** @type {number} */ seat) => {
    const character = characters(scene).find((it) => it.seat === seat);
    return character && middle(strideIn(scene, character));
  };
  for (const { owner, deed, cells, lands_at } of marks(scene)) {
    const [from, age] = [placeOf(owner), scene.now - lands_at];
    const points = cells.map(([x, y]) => middle({ x, y }));
    if (!from || age < 0 || points.length === 0) continue;
    const distance = (/** @type {Point} */ to) => Math.hypot(to.x - from.x, to.y - from.y);
    const tip = points.reduce((far, it) => (distance(it) > distance(far) ? it : far));
    const mean = points.reduce((sum, it, count) => between(sum, it, 1 / (count + 1)));
    const turn = (/** @type {Point} */ to) => Math.atan2(to.y - from.y, to.x - from.x);
    if (deed === "lightning_bolt") paintLightning(brush, { ...from, y: from.y - 4 }, tip);
    if (deed === "blow") {
      // A blow at all the cells around has no one way.
      for (const angle of distance(mean) < 5 ? [age, age + 2.1, age + 4.2] : [turn(mean)]) {
        const [x, y] = [from.x + 13 * Math.cos(angle), from.y - 2 + 13 * Math.sin(angle)];
        brush.sprite("slash", x, y, { angle, alpha: 1 - age / 4 });
      }
    }
  }
  for (const ball of scene.entities.filter((it) => it.kind === "fireball")) {
    const stride = strideOf(scene, ball, 2);
    const { x, y } = middle(stride);
    brush.sprite(`fireball.${cycle(2, 80)}`, x, y + 3, { flip: stride.wentLeft });
  }
  for (const event of scene.events.filter((it) => "seat" in it)) {
    const [at, age] = [placeOf(event.seat), scene.now - event.tick];
    if (!at) continue;
    const [text, colour] = {
      hit: [`−${event.amount}`, COLOURS.harm],
      burned: [`−${event.amount}`, COLOURS.harm],
      healed: [`+${event.amount ?? 0}`, COLOURS.good],
      blocked: ["Blocked", COLOURS.gold],
      dodged: ["Missed", COLOURS.plain],
      interrupted: ["", ""],
    }[event.kind];
    const chest = { x: at.x, y: at.y - 4 };
    if (event.deed === "fireball") brush.burst("burst", 4, chest, age / 7);
    else if (event.kind === "hit" || event.kind === "blocked")
      brush.burst("spark", 3, chest, age / 5);
    brush.floater(text, { x: at.x, y: at.y - 20 }, age / 18, colour, event.amount ? 24 : 15);
  }
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Loadout} [preview] The player's pick, which stands large in the middle.
 */
export function paintField(brush, scene, preview) {
  const world = worldOf(scene);
  const hit = scene.events.findLast((event) => event.kind === "hit");
  if (hit) brush.shake((scene.now - hit.tick) / 6, hit.seat === scene.seat ? 3 : 1.5);
  brush.fill("#66aa50");
  brush.backdrop(`${world.width} ${world.height}`, world, BEYOND, (it) => paintGround(it, scene));
  paintFire(brush, scene);
  for (const mark of marks(scene)) paintMark(brush, scene, mark);
  for (const [y, row] of scene.terrain.entries()) {
    for (let x = 0; x < row.length; x++) if (row[x] === "#") brush.tile("pillar", x, y);
    for (const it of characters(scene))
      if (Math.round(strideIn(scene, it).y) === y) paintCharacter(brush, scene, it);
  }
  const own = characters(scene).find((it) => it.seat === scene.seat);
  if (own && own.health > 0) {
    const { x, y } = middle(strideIn(scene, own));
    brush.sprite("pointer", x, y - 20, { seat: own.seat });
    if (scene.now < scene.status.deadline) brush.text("You", x, y - 25 - 10 / brush.scale);
  }
  paintBlows(brush, scene);
  if (!preview) return;
  const size = Math.min(5, Math.round(3.5 / brush.scale));
  const feet = { x: world.width / 2, y: world.height / 2 + 11 * size };
  paintFigure(brush, feet, preview, { seat: scene.seat ?? 0, pose: "stand", flip: false, size });
}
