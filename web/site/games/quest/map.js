// A floor from above: what the torch has shown of it, its stops, and the way that is being weighed.

/** @import { Brush, Point, Size } from "../../draw/brush.js" */
/** @import { Run, Stop } from "./run.js" */
import { COLOURS, clamp, scatter } from "../../draw/brush.js";
import { coloursOf } from "../../draw/sprites.js";
import { between, cycle, middle } from "../../match/scene.js";
import { at } from "../arena/figure.js";
import { camera, paintCorridors } from "../maze/field.js";
import { lookedAt } from "./run.js";

/** Up to two lines of news lie over the field's top. */
const HEADROOM = 44;

/**
 * @param {Run} run
 * @param {Size} size
 */
export function mapCamera(run, { width, height }) {
  const { x, y, scale } = camera(run, { width, height: height - HEADROOM }, 0.9);
  return { x, y: y - HEADROOM / 2 / scale, scale, world: `floor ${run.status.floor}` };
}

/** How many steps of its walk the hero has taken, with the fraction of one. @param {Run} run */
export function stepsTaken({ status: { since, deadline, path }, now }) {
  return clamp((now - since) / (deadline - since || 1)) * path.length;
}

/**
 * @param {Brush} brush
 * @param {Stop} stop
 */
function paintStop(brush, stop) {
  const [{ x, y }, { kind, figure, id }] = [middle(stop), stop];
  if (kind === "boss") brush.tile("stairs", stop.x, stop.y);
  if (kind === "fierce") brush.oval("#ff3b30aa", x, y + 5, 9);
  const bob = kind === "chest" ? 0 : cycle(2, 460, id / 3);
  brush.sprite(`${figure}.small`, x, y + 7 - bob, { size: kind === "boss" ? 1.4 : 1.1 });
  if (kind === "fierce") brush.sprite("icon.skull", x + 7, y - 2, { size: 0.6 });
}

/**
 * @param {Brush} brush
 * @param {Point[]} path
 * @param {number} light The steps past it are dark, and cost health.
 * @param {number} taken
 */
function paintWay(brush, path, light, taken) {
  for (const [step, { x, y }] of path.map(middle).entries()) {
    if (step < taken) continue;
    const colour = step < light ? COLOURS.gold : COLOURS.harm;
    brush.box(`${colour}44`, x - 8, y - 8, 16, 16);
    if (step < path.length - 1) brush.box(colour, x - 1.5, y - 1.5, 3, 3);
    else brush.oval(colour, x, y + 5, 10, 2);
  }
}

/**
 * @param {Brush} brush
 * @param {Run} run
 */
export function paintMap(brush, run) {
  const { place, path, light, phase } = run.status;
  const [taken, cells] = [stepsTaken(run), [run.status.at, ...path]];
  const from = cells[Math.floor(taken)];
  const to = cells[Math.ceil(taken)];
  const cell = between(from, to, taken % 1);
  paintCorridors(brush, run, [cell], {
    wall: `${place}.wall`,
    floor: (x, y) => `${place}.floor.${Number(scatter(x, y) % 4 === 0)}`,
    reach: 1.5 + clamp(light - taken, 0, 40) / 8,
    depth: light > taken ? 0.22 : 0.45,
  });
  paintWay(brush, lookedAt(run)?.way?.path ?? path, light, taken);
  for (const stop of run.stops) paintStop(brush, stop);
  const [hero, { x, y }] = [at(run, 0), middle(cell)];
  const frame = phase === "walk" && cycle(2, 110) ? ".walk" : "";
  const look = { seat: coloursOf(hero?.sheet?.colours), flip: to.x < from.x, size: 1.25 };
  brush.oval("#ffffffcc", x, y + 6, 8, 1);
  brush.sprite(`${hero?.kind}.small${frame}`, x, y + 7, look);
  if (phase === "route") brush.sprite("pointer", x, y - 13 - cycle(2, 400), look);
}

/**
 * The way to the stop that is nearest to a cell, since a finger is wider than one.
 * @param {Run} run
 * @param {Point} cell
 */
export function wayNear({ status }, { x, y }) {
  const ways = status.offers.flatMap((offer) => {
    const end = offer.way?.path.at(-1);
    return end ? { offer, distance: Math.hypot(end.x - x, end.y - y) } : [];
  });
  return ways.filter((it) => it.distance < 2).sort((a, b) => a.distance - b.distance)[0]?.offer;
}
