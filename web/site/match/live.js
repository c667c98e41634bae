// A match that is being played now, with the server's clock as nearly as it can be told.

/** @import { MatchInfo, Outcome, Presence, ServerMessage, Snapshot } from "../../types/protocol" */
/** @import { Socket } from "../base/socket.js" */
/** @import { Hand } from "./scene.js" */
import { TICK_MS } from "../base/words.js";
import { Board } from "./board.js";
import { fold, ofSnapshot } from "./fold.js";
import { Steering } from "./steering.js";

/** The last blow is seen to land before the clock stops. */
const LAST_LOOK_TICKS = 40;

export class Live {
  /** @type {MatchInfo | undefined} */
  info;
  /** Called once, when `info` first comes. @type {(() => void) | undefined} */
  onInfo;
  /** @type {(Presence & { at: number }) | undefined} */
  pause;
  /** @type {Outcome | undefined} */
  outcome;
  isCutOff = false;
  /** The player has asked to leave, and perhaps has no use for the result. */
  isLeaving = false;
  skipsResult = false;
  /** Of the last command. */
  seq = 0;
  /** A tick, and when it was heard of. */
  #heard = { tick: 0, at: 0 };
  #socket;

  /**
   * @param {Snapshot} snapshot
   * @param {Socket} socket
   */
  constructor(snapshot, socket) {
    this.#socket = socket;
    this.match = ofSnapshot(snapshot);
    this.board = new Board({
      match: () => this.match,
      now: () => this.now(),
      own: () => this.steering.stride(),
    });
    this.steering = new Steering({
      walker: () => (this.canAct ? this.board.game?.walker?.(this.board.scene()) : undefined),
      now: () => this.now(),
      roundTrip: () => socket.roundTrip,
      send: (command, pace) => {
        const sent = { command: { ...command }, seq: ++this.seq, match: this.match.id, pace };
        socket.send({ type: "command", ...sent });
        this.board.stir();
        return this.seq;
      },
    });
    this.receive({ type: "snapshot", ...snapshot });
  }

  get isPlaying() {
    return this.match.seat !== undefined && !this.outcome;
  }

  get canAct() {
    return this.isPlaying && !this.pause && !this.isCutOff;
  }

  /** @returns {Hand<object>} */
  get hand() {
    const { steering } = this;
    return {
      send: (command) => this.canAct && steering.send(command),
      use: (command) => this.canAct && steering.use(command),
      walk: (route) => steering.walk(route),
      isWaiting: steering.isWaiting,
    };
  }

  /** A quiet tick sends nothing, so the time since the last frame counts too. */
  now() {
    const { tick, at } = this.#heard;
    const passed = this.pause || this.isCutOff ? 0 : (performance.now() - at) / TICK_MS;
    return tick + Math.min(passed, this.outcome ? LAST_LOOK_TICKS : Infinity);
  }

  /** @param {number} tick */
  #hear(tick) {
    this.#heard = { tick, at: performance.now() };
  }

  cutOff() {
    if (this.outcome) return;
    this.#hear(this.now());
    this.isCutOff = true;
    this.steering.stop();
  }

  resign(skipsResult = false) {
    [this.isLeaving, this.skipsResult] = [true, skipsResult];
    this.#socket.send({ type: "resign", match: this.match.id });
  }

  /** @param {Outcome} outcome */
  end(outcome) {
    this.#hear(this.now());
    [this.outcome, this.pause, this.isCutOff] = [outcome, undefined, false];
    this.steering.stop();
  }

  /** @param {ServerMessage} message */
  receive(message) {
    if (message.type === "snapshot" && message.match === this.match.id) {
      const { log, logged } = this.match;
      // Lines that are shown already keep their numbers, so that they are not read out again.
      const known = message.log.lastIndexOf(log.at(-1) ?? "") + 1;
      this.match = { ...ofSnapshot(message), logged: logged + log.length - known };
      [this.pause, this.isCutOff] = [undefined, false];
      this.seq = Math.max(this.seq, message.last_seq);
      this.#hear(message.tick);
      this.steering.restart();
      this.board.stir();
    } else if (message.type === "frame") {
      const before = this.board.game?.walker?.(this.board.scene());
      fold(this.match, message);
      this.#hear(message.tick);
      this.steering.folded(message.tick, before);
      this.board.stir();
      this.board.sound();
    } else if (message.type === "ack") {
      this.#hear(message.tick);
      const time = this.steering.acknowledged(message.seq, message.tick);
      if (time !== undefined) this.#socket.noteAnswer(time);
    } else if (message.type === "presence") {
      this.#hear(this.now());
      this.pause = message.paused ? { ...message, at: performance.now() } : undefined;
    } else if (message.type === "match_info" && message.match === this.match.id) {
      const isFirst = !this.info;
      this.info = message;
      if (isFirst) this.onInfo?.();
    } else if (message.type === "error" && message.seq) {
      this.steering.refused(message.seq);
    }
  }
}
