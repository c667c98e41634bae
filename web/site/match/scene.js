// A match at one moment, as a game's drawing and controls are given it, and what a game must offer.

/** @import { SeatedPlayer, SeatOutcome } from "../../types/protocol" */
/** @import { Child } from "../base/dom.js" */
/** @import { Sound } from "../base/sound.js" */
/** @import { Brush, Camera, Point, Size } from "../draw/brush.js" */
/** @import { Change, Match } from "./fold.js" */
import { prefersStillness } from "../base/device.js";
import { CELL, clamp } from "../draw/brush.js";

/**
 * @typedef {"up" | "down" | "left" | "right"} Direction
 *
 * Where a character is drawn, in cells and fractions of one.
 * @typedef {Point & { isWalking: boolean, wentLeft: boolean, facing?: Direction }} Stride
 */

/**
 * @template Entity, Status, Event
 * @typedef {object} Scene
 * @property {number | undefined} seat The viewer's, if they play.
 * @property {SeatedPlayer[]} players
 * @property {number} now The tick, with its fraction. It runs on between frames.
 * @property {string[]} terrain
 * @property {Entity[]} entities
 * @property {Status} status
 * @property {(Event & { tick: number, text?: string })[]} events The recent ones, oldest first.
 * @property {Map<number, Change>} changes
 * @property {Match["opening"]} opening
 * @property {Stride} [own] The viewer's character, ahead of the server.
 * @property {Record<string, any>} memo The game's own notes, such as what is selected.
 */
/** @typedef {Scene<any, any, any>} AnyScene */

/**
 * @template Command
 * @typedef {object} Hand What the seated player can do.
 * @property {(command: Command) => void} send
 * @property {(command: Command) => void} use For what cannot be done again at once, such as a blow.
 * @property {(route: Direction[]) => void} walk
 * @property {boolean} isWaiting A command has yet to be answered.
 */

/**
 * @typedef {object} Walker The viewer's character, while it is free to walk.
 * @property {Point} cell
 * @property {number} stepTicks
 * @property {(cell: Point) => "open" | "barred" | "uncertain"} ground Past uncertain ground, only the
 *   server can tell whether there is a way on.
 * @property {Direction} [facing] In a game where even a blocked step turns the character.
 * @property {number} [readyAt] In a game where an ability takes the place of a step.
 * @property {boolean} [keepsTaps] Every tap is a step. Otherwise only the newest waits.
 * @property {boolean} [isWary] A route is not followed beyond its next step.
 */

/**
 * The default export of `games/GAME/MODE.js`. It knows no rules.
 * @template {AnyScene} S
 * @template Command
 * @typedef {object} Game
 * @property {(scene: S, size: Size) => Camera} camera
 * @property {(brush: Brush, scene: S) => void} paint
 * @property {(scene: S) => Child} hud
 * @property {(scene: S) => Child} overlay What lies over the field.
 * @property {(scene: S, hand: Hand<Command>) => Child} controls A `.deck`, and perhaps a `.tray`.
 * @property {(scene: S) => boolean} awaits Whether the match wants something of the seated player.
 * @property {(event: S["events"][number], scene: S) => [Sound, number?][]} sounds With ticks of delay.
 * @property {(seat: SeatOutcome) => string} sumUp
 * @property {(seat: SeatOutcome, scene: S, counts: boolean) => Child} [epilogue] It tells the result in the game's own way.
 * @property {(scene: S) => boolean} [isMoving] Whether the picture moves on, however long no frame comes.
 * @property {(scene: S) => boolean} [steers] Whether to show the pad.
 * @property {(scene: S) => Walker | undefined} [walker]
 * @property {(key: string, scene: S, hand: Hand<Command>) => boolean} [press] For a key with no button.
 * @property {(cell: Point, scene: S, hand: Hand<Command>) => void} [tap]
 * @property {(scene: S) => boolean} [resultStands] The player's own part is over.
 */
/** @typedef {Game<any, any>} AnyGame */

/** @type {Record<Direction, Point>} */
const WAYS = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};
/** The way of each key that walks. @type {Record<string, Direction>} */
export const STEERING = {
  ...{ ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" },
  ...{ w: "up", s: "down", a: "left", d: "right" },
};
export const DIRECTIONS = /** @type {Direction[]} */ (Object.keys(WAYS));

/**
 * @param {Point} cell
 * @param {Direction} direction
 * @param {number} steps
 */
export function ahead({ x, y }, direction, steps = 1) {
  return { x: x + WAYS[direction].x * steps, y: y + WAYS[direction].y * steps };
}

/**
 * @param {Point} one
 * @param {Point} other
 */
export const isSameCell = (one, other) => one.x === other.x && one.y === other.y;

/**
 * The middle of a cell, in pixels of art.
 * @param {Point} cell
 */
export const middle = ({ x, y }) => ({ x: (x + 0.5) * CELL, y: (y + 0.5) * CELL });

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 */
export function between(from, to, share) {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/**
 * @param {Match} match
 * @param {number} now
 * @param {Record<string, any>} memo
 * @returns {AnyScene}
 */
export function sceneOf(match, now, memo) {
  const { seat, players, terrain, entities, status, events, changes, opening } = match;
  return { seat, players, now, terrain, entities, status, events, changes, opening, memo };
}

/**
 * In pixels of art.
 * @param {{ terrain: string[] }} scene
 */
export function worldOf({ terrain }) {
  return { width: (terrain[0]?.length ?? 1) * CELL, height: (terrain.length || 1) * CELL };
}

/**
 * Where an entity is drawn, on its way from the cell that it was last on.
 * @param {AnyScene} scene
 * @param {Point & { id: number, seat?: number | null }} entity
 * @param {number} ticks How long its step takes.
 * @returns {Stride}
 */
export function strideOf({ own, seat, changes, now }, entity, ticks) {
  if (own && entity.seat === seat) return own;
  const { moved, wentLeft = false } = changes.get(entity.id) ?? {};
  const progress = moved ? (now - moved.tick) / ticks : 9;
  const { x, y } = between(moved ?? entity, entity, clamp(progress));
  return { x, y, isWalking: progress < 1.3, wentLeft };
}

/**
 * The ticks since an entity last lost health.
 * @param {AnyScene} scene
 * @param {{ id: number, health: number }} entity
 */
export function sinceHurt({ changes, now }, { id, health }) {
  const hurt = changes.get(id)?.hurt;
  return hurt && hurt.health > health ? now - hurt.tick : Infinity;
}

/**
 * Counts round and round, for what moves by itself. It stands still for one who wants no motion.
 * @param {number} frames
 * @param {number} ms How long each lasts.
 * @param {number} offset
 */
export function cycle(frames, ms, offset = 0) {
  return prefersStillness.matches ? 0 : Math.floor(performance.now() / ms + offset) % frames;
}

/**
 * @param {AnyScene} scene
 * @param {number} seat
 */
export const nameAt = ({ players }, seat) => players.find((it) => it.seat === seat)?.name ?? "";
