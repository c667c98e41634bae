// The maze, lit by its heroes' torches.

/** @import { Entity, Event, Status } from "../../../types/maze/solo" */
/** @import { Brush, Point, Size } from "../../draw/brush.js" */
/** @import { Scene as SceneOf } from "../../match/scene.js" */
import { prefersStillness } from "../../base/device.js";
import { CELL, COLOURS, clamp, fit, lookAt, scatter } from "../../draw/brush.js";
import { seatColour } from "../../draw/sprites.js";
import { ahead, cycle, middle, sinceHurt, strideOf, worldOf } from "../../match/scene.js";

/** @typedef {SceneOf<Entity, Status, Event>} Scene */
/** @typedef {Extract<Entity, { kind: "hero" }>} Hero */
/** @typedef {Exclude<Entity, Hero>} Creature */

/**
 * @typedef {object} Decor
 * @property {string} wall How the names of its sprites begin.
 * @property {(x: number, y: number) => string} floor
 * @property {number} reach How far a torch lights, in cells.
 * @property {number} depth How dark it is beyond that, up to 1.
 */

const NIGHT = [13, 10, 24];

/** @param {Scene} scene */
export const heroes = ({ entities }) => entities.filter((it) => it.kind === "hero");
/** @param {Scene} scene */
export const creatures = ({ entities }) => entities.filter((it) => it.kind !== "hero");
/** The viewer's, or else the first. @param {Scene} scene */
export const featured = (scene) => heroes(scene).find((it) => it.seat === (scene.seat ?? 0));
/** @param {{ kind: string }} creature */
export const isMonster = ({ kind }) => kind.endsWith("monster");

/** @param {Scene} scene @param {Hero} hero */
const strideIn = (scene, hero) => strideOf(scene, hero, scene.status.step_ticks + 1);

/**
 * All that is known of the maze. In the dark, the camera draws back as more is found.
 * @param {{ terrain: string[] }} scene
 * @param {Size} size
 * @param {number} [margin] The cells to show beyond the middle of the last that is known.
 */
export function camera(scene, size, margin = 2.5) {
  const world = worldOf(scene);
  const rows = [...scene.terrain.entries()].filter(([, row]) => /[^?]/.test(row));
  const columns = rows.flatMap(([, row]) => [row.search(/[^?]/), row.search(/[^?]\?*$/)]);
  const [across, down] = [columns, rows.map(([y]) => y)].map((all) => [
    Math.min(...all),
    Math.max(...all),
  ]);
  const known = { width: (across[1] - across[0]) * CELL, height: (down[1] - down[0]) * CELL };
  const whole = fit(world, size, -5);
  const near = prefersStillness.matches ? 0 : Math.min(2 * whole, fit(known, size, margin * CELL));
  const centre = middle({ x: (across[0] + across[1]) / 2, y: (down[0] + down[1]) / 2 });
  return near > whole ? { ...centre, scale: near } : lookAt(centre, whole, world, size, 0);
}

/**
 * @param {Brush} brush
 * @param {{ terrain: string[] }} scene
 * @param {Decor} decor
 */
function paintGround(brush, { terrain }, { wall, floor }) {
  for (const [y, row] of terrain.entries()) {
    for (const [x, cell] of [...row].entries()) {
      if (cell === "#") brush.tile(`${wall}.${terrain[y + 1]?.[x] === "-" ? "face" : "top"}`, x, y);
      if (cell === "-") brush.tile(floor(x, y), x, y);
    }
  }
}

/** A pixel for each cell, which is drawn large and smooth. */
const shade = document.createElement("canvas");

/**
 * @param {Brush} brush
 * @param {{ terrain: string[] }} scene
 * @param {Point[]} torches
 * @param {Decor} decor
 * @param {number} flicker
 */
function paintDarkness(brush, scene, torches, { reach, depth }, flicker) {
  const { width, height } = worldOf(scene);
  const pixels = new ImageData(width / CELL, height / CELL);
  for (let place = 0; place < pixels.width * pixels.height; place++) {
    const [x, y] = [place % pixels.width, Math.floor(place / pixels.width)];
    const distance = Math.min(...torches.map((it) => Math.hypot(it.x - x, it.y - y)));
    const dark =
      scene.terrain[y]?.[x] === "?" ? 1 : depth * clamp((distance - 1) / (reach + flicker));
    pixels.data.set([...NIGHT, 255 * dark], 4 * place);
  }
  if (shade.width !== pixels.width || shade.height !== pixels.height)
    Object.assign(shade, { width: pixels.width, height: pixels.height });
  shade.getContext("2d")?.putImageData(pixels, 0, 0);
  const { pen } = brush;
  pen.drawImage(shade, 0, 0, width, height);
  for (const { x, y } of torches.map(middle)) {
    const glow = pen.createRadialGradient(x, y, 2, x, y, 40 + 20 * flicker);
    glow.addColorStop(0, "#ffc46b55");
    glow.addColorStop(1, "#ffc46b00");
    pen.fillStyle = glow;
    pen.fillRect(x - 48, y - 48, 96, 96);
  }
}

/**
 * @param {Brush} brush
 * @param {{ terrain: string[] }} scene
 * @param {Point[]} torches
 * @param {Decor} decor
 */
export function paintCorridors(brush, scene, torches, decor) {
  const [world, flicker, known] = [worldOf(scene), 0.12 * cycle(3, 170), scene.terrain.join()];
  brush.fill(`rgb(${NIGHT})`);
  // Light is blended at the art's own size, where it costs least.
  brush.backdrop(`${known} ${flicker} ${torches.map((it) => [it.x, it.y])}`, world, 0, (lit) => {
    lit.backdrop(known, world, 0, (it) => paintGround(it, scene, decor));
    paintDarkness(lit, scene, torches, decor, flicker);
  });
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Hero} hero
 */
function paintHero(brush, scene, hero) {
  const stride = strideIn(scene, hero);
  const { x, y } = middle(stride);
  const frame =
    hero.state === "dead" ? "fallen" : stride.isWalking ? `walk${1 + cycle(2, 110)}` : "stand";
  const tint = sinceHurt(scene, hero) < 2 && scene.status.step_cost === 0 ? "#ffffff" : undefined;
  const look = {
    size: 1.25,
    seat: hero.seat,
    flip: stride.wentLeft,
    tint,
    alpha: hero.state === "withdrawn" ? 0.4 : 1,
  };
  brush.oval(seatColour(hero.seat), x, y + 6, 6.5, 1.5);
  brush.sprite(`hero.${frame}`, x, y + 7, look);
  if (hero.seat === scene.seat) brush.sprite("pointer", x, y - 16, { seat: hero.seat });
  else if (scene.players.length > 1)
    brush.text(`${hero.seat + 1}`, x, y - 20, seatColour(hero.seat, 3));
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 */
function paintEvents(brush, scene) {
  for (const { seat, kind, coins, health, tick } of scene.events) {
    const hero = heroes(scene).find((it) => it.seat === seat);
    if (!hero || seat !== (scene.seat ?? seat)) continue;
    const [{ x, y }, age] = [middle(strideIn(scene, hero)), scene.now - tick];
    if (kind === "bitten" && age < 12)
      brush.sprite("stalker", x, y + 12, { size: 1.5, alpha: 2 - age / 6 });
    if (health < 0) brush.burst("spark", 3, { x, y }, age / 5);
    const told = [coins && `${coins} coins`, health && `${health} health`].filter(Boolean);
    if (kind === "meeting_ended" && told.length === 0) told.push("Nothing");
    for (const [line, text] of told.entries()) {
      const [isLoss, isGain] = [/^-/, /^\d/].map((start) => start.test(`${text}`));
      const from = {
        x: clamp(x, 44, worldOf(scene).width - 44),
        y: Math.max(40, y - 12) - 14 * line,
      };
      const colour = isLoss ? COLOURS.harm : isGain ? COLOURS.good : COLOURS.plain;
      brush.floater(`${isGain ? "+" : ""}${text}`.replace("-", "−"), from, age / 30, colour, 16);
    }
  }
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Point[]} route To the creature that is marked, which it ends on.
 */
export function paintMaze(brush, scene, route) {
  const own = featured(scene);
  const bite = scene.events.findLast((it) => it.health < 0 && it.seat === own?.seat);
  if (bite) brush.shake((scene.now - bite.tick) / 7, 2.5);
  const torches = heroes(scene)
    .filter((it) => it.state !== "withdrawn")
    .map((it) => strideIn(scene, it));
  const [reach, depth] = scene.status.difficulty === "dark" ? [3.4, 0.68] : [7, 0.36];
  const floor = (/** @type {number} */ x, /** @type {number} */ y) => `floor.${scatter(x, y) % 4}`;
  paintCorridors(brush, scene, torches, { wall: "wall", floor, reach, depth });
  for (const [step, { x, y }] of route.map(middle).entries()) {
    if (step < route.length - 1) brush.box("#ffd75ecc", x - 1, y - 1, 2, 2);
    else brush.oval(COLOURS.gold, x, y + 5, 9, 1.5);
  }
  for (const creature of creatures(scene)) {
    const [{ x, y }, isMet] = [middle(creature), own?.met.includes(creature.id)];
    const frame = isMet ? 0 : cycle(2, 420, creature.id / 3);
    brush.sprite(`${creature.kind}.${frame}`, x, y + 7, isMet ? { alpha: 0.55 } : { size: 1.25 });
    if (isMet) brush.text("✓", x + 5, y + 4, COLOURS.good);
  }
  const others = heroes(scene).filter((it) => it !== own);
  for (const hero of own ? [...others, own] : others) paintHero(brush, scene, hero);
  // The nearest is drawn last, over any other on its side.
  for (const { source, direction, steps } of own?.hears?.toReversed() ?? []) {
    if (!own) break;
    const { x, y } = middle(
      ahead(strideIn(scene, own), direction, source === "stalker" ? 1.2 : 2.1),
    );
    if (source === "stalker") brush.text(`${steps}!`, x, y, COLOURS.harm, steps < 4 ? 24 : 18);
    else brush.sprite("icon.ear", x, y + 6, { size: 0.75, alpha: 0.85 });
  }
  paintEvents(brush, scene);
}
