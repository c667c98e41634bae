// A replay file, checked and indexed, which can be played to any tick.

/** @import { Frame, Outcome, ServerMessage, Snapshot } from "../../types/protocol" */
/** @import { Match } from "../match/fold.js" */
import { fold, ofSnapshot } from "../match/fold.js";

/** In bytes, once any gzip is undone. */
const LARGEST = 128 << 20;
/** More than any game has, and few enough to draw. */
const MOST_ENTITIES = 10000;
const MOST_CELLS = 128;

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export async function textOf(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const stream =
    first === 0x1f && second === 0x8b
      ? file.stream().pipeThrough(new DecompressionStream("gzip"))
      : file.stream();
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, out) {
      size += chunk.length;
      if (size > LARGEST) out.error(new Error("it has over 128 MiB"));
      else out.enqueue(chunk);
    },
  });
  return new Response(stream.pipeThrough(limit)).text().catch(() => {
    throw new Error(size > LARGEST ? "it has over 128 MiB" : "it cannot be read");
  });
}

export class Replay {
  /** Each snapshot and frame, in order of tick. @type {((Snapshot & { type: "snapshot" }) | (Frame & { type: "frame" }))[]} */
  #messages = [];
  /** How many of them `match` has in it. */
  #played = 0;
  /** @type {{ tick: number, text: string }[]} */
  transcript = [];
  /** @type {Outcome} */
  outcome;
  /** @type {Match} */
  match;

  /**
   * It throws an error whose message can follow "Cannot play it:".
   * @param {string} text
   */
  constructor(text) {
    /** @type {Match | undefined} */
    let folded;
    for (const [index, line] of text.split("\n").entries()) {
      if (!line.trim()) continue;
      const message = read(line, index + 1, folded);
      if (message.type === "ended") {
        if (!folded) throw new Error("the match was aborted with no frames");
        [this.outcome, this.match] = [message.outcome, folded];
        this.#played = this.#messages.length;
        return;
      }
      if (message.type !== "snapshot" && message.type !== "frame") continue;
      try {
        if (message.type === "snapshot") folded = ofSnapshot(message);
        else fold(/** @type {Match} */ (folded), message);
      } catch {
        throw new Error(`it is corrupt in line ${index + 1}`);
      }
      if (!folded || !(message.tick >= this.lastTick))
        throw new Error(`it is corrupt in line ${index + 1}`);
      const sides = [folded.terrain.length, folded.terrain[0]?.length ?? 0];
      if (folded.entities.length > MOST_ENTITIES || Math.max(...sides) > MOST_CELLS)
        throw new Error(`line ${index + 1} has too much in it to show`);
      this.#messages.push(message);
      for (const { text } of (message.type === "frame" && message.events) || [])
        if (text) this.transcript.push({ tick: message.tick, text: `${text}` });
    }
    throw new Error(
      folded
        ? `it is cut off after tick ${folded.tick}. Download it again`
        : "it is not a replay file",
    );
  }

  get lastTick() {
    return this.#messages.at(-1)?.tick ?? 0;
  }

  /** The next tick in which something happens. @param {number} tick */
  after(tick) {
    return this.#messages.find((it) => it.tick > tick)?.tick;
  }

  /** @param {number} tick */
  before(tick) {
    return this.#messages.findLast((it) => it.tick < tick)?.tick;
  }

  /**
   * Plays on to a tick.
   * @param {number} tick
   * @param {() => void} [folded] After each frame.
   */
  playTo(tick, folded) {
    while (this.#messages[this.#played]?.tick <= tick) {
      const message = this.#messages[this.#played++];
      if (message.type === "snapshot") this.match = { ...ofSnapshot(message), seat: undefined };
      else fold(this.match, message);
      folded?.();
    }
  }

  /** Folds afresh from the last snapshot before a tick. @param {number} tick */
  seek(tick) {
    this.#played = Math.max(
      0,
      this.#messages.findLastIndex((it) => it.type === "snapshot" && it.tick <= tick),
    );
    this.playTo(Math.max(tick, this.#messages[0].tick));
  }
}

/**
 * @param {string} line
 * @param {number} number
 * @param {Match | undefined} folded
 * @returns {ServerMessage}
 */
function read(line, number, folded) {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    throw new Error(
      folded ? `it is corrupt or cut off in line ${number}` : "it is not a replay file",
    );
  }
  if (message?.error)
    throw new Error(`it holds a server's error, not a replay: ${message.error.message}`);
  return message ?? {};
}
