// Sends a player's commands when they can take effect, and shows each step before the server has.
//
// The server keeps one step waiting, and a newer one takes its place. So steps go out at the
// character's own pace, which the server restores if the line bunches them. A step counts, on top of
// wherever the server last put the character, until its `ack` and then its frame have come.

/** @import { Point } from "../draw/brush.js" */
/** @import { Direction, Stride, Walker } from "./scene.js" */
import { TICK_MS } from "../base/words.js";
import { ahead, between, isSameCell } from "./scene.js";

/**
 * @typedef {object} Sent A command whose outcome is not yet known.
 * @property {number} seq
 * @property {number} at
 * @property {Direction} [way]
 * @property {boolean} [moves] Otherwise that way is blocked, and the character only turns.
 * @property {string} [ability]
 * @property {number} [acked] The tick to which it applied.
 *
 * @typedef {object} Seat What steering needs of the match.
 * @property {() => Walker | undefined} walker
 * @property {() => number} now The server's tick, as nearly as it can be told.
 * @property {() => number} roundTrip
 * @property {(command: object, pace?: number) => number} send It gives the command's `seq`.
 */

/** A tap is shorter than this, and must be one step at any pace. */
const LONGEST_TAP_MS = 170;
/** With an answer this overdue the line has stalled. Walking on would keep the server behind for good. */
const STALL_MS = 200;
/** As long as the server would keep an ability waiting. */
const ABILITY_MS = 400;
const ANSWER_MS = 10000;
/** A frame that is this many ticks overdue is not coming. */
const OVERDUE_TICKS = 2;
const MOST_TAPS = 128;
/** A step is drawn as begun by this share at once, so that it is seen in the very next frame. */
const HEAD_START = 0.15;

export class Steering {
  /** @type {Sent[]} */
  #pending = [];
  /** @type {Direction[]} */
  #taps = [];
  /** @type {Direction[]} */
  #route = [];
  /** The newest decides the way. @type {{ source: string, way: Direction, from: number }[]} */
  #held = [];
  /** @type {{ command: object, lapses: number } | undefined} */
  #ability;
  /** When the character's pace allows the next step. */
  #freeAt = 0;
  #movedAt = -Infinity;
  /** @type {{ from: Point, to: Point, at: number, ms: number, wentLeft: boolean } | undefined} */
  #glide;
  #timer = 0;
  #seat;

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  get isWaiting() {
    return this.#pending.some((sent) => sent.acked === undefined);
  }

  /** Goes on from a snapshot. A key that is held stays held. */
  restart() {
    [this.#pending, this.#taps, this.#route, this.#movedAt] = [[], [], [], -Infinity];
    this.#glide = undefined;
  }

  /**
   * @param {string} source The key, or the pad.
   * @param {Direction} way
   */
  press(source, way) {
    if (this.#held.some((it) => it.source === source && it.way === way)) return;
    this.release(source);
    this.#held.push({ source, way, from: performance.now() + LONGEST_TAP_MS });
    this.#route = [];
    if (this.#taps.length < MOST_TAPS) this.#taps.push(way);
    this.pump(true);
  }

  /** @param {string} source */
  release(source) {
    this.#held = this.#held.filter((it) => it.source !== source);
  }

  stop() {
    [this.#held, this.#taps, this.#route] = [[], [], []];
  }

  /** @param {Direction[]} route */
  walk([first, ...rest]) {
    [this.#taps, this.#route] = [first ? [first] : [], rest];
    this.pump(true);
  }

  /**
   * @param {object} command
   * @param {Partial<Sent>} kind
   * @param {number} [pace]
   */
  send(command, kind = {}, pace) {
    this.#pending.push({ ...kind, seq: this.#seat.send(command, pace), at: performance.now() });
  }

  /** @param {object} command */
  use(command) {
    const [walker, ability] = [this.#seat.walker(), JSON.stringify(command)];
    if (walker?.readyAt !== undefined) {
      this.#ability = { command, lapses: performance.now() + ABILITY_MS };
      return this.pump(true);
    }
    // The ability goes the way that the character is shown to face.
    const [way] = this.#taps;
    if (walker?.facing && way && way !== this.position(walker).facing)
      this.#step(way, walker, false);
    if (this.#pending.every((sent) => sent.ability !== ability)) this.send(command, { ability });
    this.pump();
  }

  /**
   * Gives the time that the answer took.
   * @param {number} seq
   * @param {number} tick
   */
  acknowledged(seq, tick) {
    const sent = this.#pending.find((it) => it.seq === seq);
    if (!sent) return;
    sent.acked = tick;
    // An earlier step that has not been seen to land by now has given way to this one.
    this.#drop((it) => (it === sent ? !it.way && !it.ability : it.seq < seq && it.way && sent.way));
    return performance.now() - sent.at;
  }

  /** @param {number} seq */
  refused(seq) {
    this.#drop((sent) => sent.seq === seq);
  }

  /**
   * @param {number} tick
   * @param {Walker | undefined} before The character as it was before that tick's frame.
   */
  folded(tick, before) {
    const after = this.#seat.walker();
    if (before && after) {
      const hasMoved = !isSameCell(before.cell, after.cell);
      const hasActed = before.readyAt !== after.readyAt;
      this.#drop((sent) => sent.acked !== undefined && (sent.ability ? hasActed : hasMoved));
      if (hasMoved) this.#movedAt = tick;
    }
    this.pump();
  }

  /** @param {(sent: Sent) => unknown} isSettled */
  #drop(isSettled) {
    this.#pending = this.#pending.filter((sent) => !isSettled(sent));
  }

  /**
   * Sends what is due, and settles what is overdue.
   * @param {boolean} isPrompted A key has just been pressed.
   */
  pump(isPrompted = false) {
    clearTimeout(this.#timer);
    const [now, tick, walker] = [performance.now(), this.#seat.now(), this.#seat.walker()];
    const readyAt = walker ? (walker.readyAt ?? this.#movedAt + walker.stepTicks) : 0;
    this.#drop(({ acked, at }) =>
      acked === undefined ? now > at + ANSWER_MS : tick >= Math.max(acked, readyAt) + OVERDUE_TICKS,
    );
    if (!walker || now > (this.#ability?.lapses ?? 0)) this.#ability = undefined;
    if (!walker) this.#taps = [];
    if (!walker || walker.isWary) this.#route = [];
    if (!walker?.keepsTaps) this.#taps = this.#taps.slice(-1);
    const wait = Math.min(TICK_MS, walker ? this.#sendDue(walker, isPrompted) : TICK_MS);
    const queues = [this.#pending, this.#taps, this.#route, this.#held];
    if (this.#ability || queues.some((queue) => queue.length > 0))
      this.#timer = window.setTimeout(() => this.pump(), wait);
  }

  /**
   * Gives the time until more may be due.
   * @param {Walker} walker
   * @param {boolean} isPrompted
   */
  #sendDue(walker, isPrompted) {
    for (;;) {
      const [now, held, tap] = [
        performance.now(),
        this.#held.at(-1),
        this.#taps[0] ?? this.#route[0],
      ];
      const wanted = this.#ability || tap ? now : (held?.from ?? Infinity);
      const wait = Math.max(wanted, this.#due(walker, isPrompted)) - now;
      // A timer can fire a little early.
      if (wait > 2) return wait;
      if (this.#ability) {
        const { command } = this.#ability;
        // A step that was meant for before the ability would come as a surprise after it.
        [this.#ability, this.#taps] = [undefined, []];
        this.#freeAt = now + TICK_MS * walker.stepTicks;
        this.send(command, { ability: JSON.stringify(command) }, 0);
      } else if (!this.#step(tap ?? held?.way, walker, true) && !tap) return TICK_MS;
    }
  }

  /**
   * When a command must leave, to come in the middle of the first tick that can carry it out.
   * @param {Walker} walker
   * @param {boolean} isPrompted It need not wait for the middle.
   */
  #due(walker, isPrompted) {
    const [now, line] = [performance.now(), this.#seat.roundTrip()];
    const steps = this.#pending.filter((sent) => sent.moves).length;
    const isRooted = walker.readyAt !== undefined && this.#pending.some((sent) => sent.ability);
    const isHalted = steps > 0 && walker.ground(this.position(walker)) === "uncertain";
    const isStalled = this.#pending.some(
      ({ acked, at }) => acked === undefined && at + line + STALL_MS < now,
    );
    if (isRooted || isHalted || isStalled) return Infinity;
    // The server's view of a walk is late by however long the line held it up.
    const { readyAt, stepTicks } = walker;
    if (readyAt === undefined || readyAt === this.#movedAt + stepTicks) return this.#freeAt;
    const ticks = readyAt + steps * stepTicks - this.#seat.now() - (isPrompted ? 1 : 0.5);
    return Math.max(this.#freeAt, now + ticks * TICK_MS - line);
  }

  /**
   * Sends a step, and says whether it could do anything.
   * @param {Direction} way
   * @param {Walker} walker
   * @param {boolean} isPaced
   */
  #step(way, walker, isPaced) {
    if (!this.#taps.shift()) this.#route.shift();
    const [position, now] = [this.position(walker), performance.now()];
    const moves = walker.ground(ahead(position, way)) !== "barred";
    if (!moves && (position.facing ?? way) === way) return false;
    const ticks = moves ? walker.stepTicks : 0;
    // A timer that is a little late must not slow a walk.
    const start = Math.abs(now - this.#freeAt) < TICK_MS / 3 ? this.#freeAt : now;
    this.#freeAt = start + TICK_MS * ticks;
    this.send({ do: "move", direction: way }, { way, moves }, isPaced ? ticks : undefined);
    return true;
  }

  /**
   * Where the steps that have been sent lead.
   * @param {Walker} walker
   */
  position({ cell, facing, ground }) {
    for (const { way, moves } of this.#pending) {
      if (way && moves && ground(ahead(cell, way)) !== "barred") cell = ahead(cell, way);
      facing &&= way ?? facing;
    }
    return { x: cell.x, y: cell.y, facing };
  }

  /**
   * Where to draw the character now.
   * @returns {Stride | undefined}
   */
  stride() {
    const [walker, now] = [this.#seat.walker(), performance.now()];
    const old = this.#glide;
    const progress = old ? (now - old.at) / old.ms : Infinity;
    if (!walker && progress >= 1) this.#glide = undefined;
    const to = walker ? this.position(walker) : { ...old?.to, facing: undefined };
    if (to.x === undefined || to.y === undefined || (!walker && !this.#glide)) return;
    const cell = { x: to.x, y: to.y };
    const shown = old ? between(old.from, old.to, Math.min(1, progress)) : cell;
    if (walker && (!old || !isSameCell(old.to, cell))) {
      // What the server has done unasked, such as a charge, is caught up with quickly.
      const ms = TICK_MS * (this.#pending.some((it) => it.moves) ? walker.stepTicks : 1.5);
      const wentLeft = cell.x === old?.to.x ? old.wentLeft : cell.x < shown.x;
      const from = between(shown, cell, HEAD_START);
      this.#glide = { from, to: cell, at: old ? now : -Infinity, ms, wentLeft };
      return this.stride();
    }
    const facing = to.facing && (this.#taps[0] ?? to.facing);
    return { ...shown, isWalking: progress < 1.3, wentLeft: old?.wentLeft ?? false, facing };
  }
}
