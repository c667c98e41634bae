// Plays a replay: the board, its controls, and the transcript following along.

/** @import { Child } from "../base/dom.js" */
/** @import { Replay } from "./replay.js" */
import { copy, prefersStillness, pressButton } from "../base/device.js";
import { h, mount, redraw, signButton } from "../base/dom.js";
import { link, loadStyles } from "../base/site.js";
import { soundButton } from "../base/sound.js";
import { clock, story, TICK_MS, TICK_RATE } from "../base/words.js";
import { Board } from "../match/board.js";
import { call } from "../match/parts.js";

await loadStyles("replay");

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
/** A longer wait for the next frame is cut short. */
const IDLE_TICKS = 2 * TICK_RATE;
/** The last blow is played out. */
const TAIL_TICKS = 30;
/** A still picture is drawn this long after its tick, when every blow of that tick has landed. */
const SETTLED_TICKS = 12;
const TRANSCRIPT_LINES = 2000;

class Viewer {
  /** @type {Board} */
  board;
  tick = 0;
  isPlaying = false;
  speed = 1;
  skipsIdle = true;
  copied = "";
  #replay;
  #lines;

  /** @param {Replay} replay */
  constructor(replay) {
    this.#replay = replay;
    this.board = new Board({ match: () => replay.match, now: () => this.tick });
    this.#lines = replay.transcript.slice(0, TRANSCRIPT_LINES).map(({ tick, text }) => {
      /** @param {MouseEvent} event */
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        this.stopAt(tick);
      };
      return h(
        "a",
        { href: `?tick=${tick}`, onclick },
        h("time", {}, clock(tick)),
        h("span", {}, text),
      );
    });
    let last = performance.now();
    const frame = (/** @type {number} */ now) => {
      requestAnimationFrame(frame);
      if (this.isPlaying && this.board.game)
        this.#advance(Math.max(0, Math.min(now - last, 250)) / TICK_MS);
      last = now;
    };
    requestAnimationFrame(frame);
  }

  /** @param {number} ticks */
  #advance(ticks) {
    const [replay, before] = [this.#replay, this.moment];
    const next = replay.after(this.tick) ?? 0;
    if (this.skipsIdle && this.tick > replay.match.tick + IDLE_TICKS && !this.board.isMoving)
      this.tick = Math.max(this.tick, next - 4);
    this.tick = Math.min(this.tick + ticks * this.speed, replay.lastTick + TAIL_TICKS);
    replay.playTo(this.tick, () => this.speed <= 2 && this.board.sound());
    this.isPlaying = this.tick < replay.lastTick + TAIL_TICKS;
    this.board.stir();
    if (this.moment !== before) redraw();
  }

  get moment() {
    return Math.min(Math.floor(this.tick), this.#replay.lastTick);
  }

  /** @param {number} tick */
  seek(tick) {
    this.tick = Math.max(0, Math.min(tick, this.#replay.lastTick));
    this.#replay.seek(this.tick);
    // Only that tick's own events are shown, as they stand once they have landed.
    const { match } = this.#replay;
    match.changes.clear();
    match.events = match.events.filter((it) => it.tick === this.tick);
    for (const event of match.events) event.tick -= SETTLED_TICKS;
    this.board.stir();
    redraw();
  }

  /** @param {number | undefined} tick */
  stopAt(tick) {
    this.isPlaying = false;
    this.seek(tick ?? this.moment);
    this.remember();
  }

  /** A reload then opens on the same moment. */
  remember() {
    const address = new URL(location.href);
    address.searchParams.set("tick", `${this.moment}`);
    history.replaceState(history.state, "", address);
  }

  toggle() {
    if (!this.isPlaying && this.moment === this.#replay.lastTick) this.seek(0);
    this.isPlaying = !this.isPlaying;
    if (!this.isPlaying) this.remember();
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + steps] ?? this.speed;
  }

  /** The terminal's keys that have no button here. @param {string} key */
  press(key) {
    const { lastTick } = this.#replay;
    const jump = {
      ArrowLeft: this.moment - 5 * TICK_RATE,
      ArrowRight: this.moment + 5 * TICK_RATE,
      Home: 0,
      End: lastTick,
    };
    const to = /^\d$/.test(key)
      ? Math.floor((lastTick * Number(key)) / 10)
      : Reflect.get(jump, key);
    if (to !== undefined) this.seek(to);
    else if (key === "ArrowUp" || key === "ArrowDown") this.changeSpeed(key === "ArrowUp" ? 1 : -1);
    else if (key === "i") this.skipsIdle = !this.skipsIdle;
    else return false;
    return true;
  }

  /** @param {{ tick: number, sign: string }[]} marks */
  #transport(marks) {
    const [replay, { moment, isPlaying, speed }] = [this.#replay, this];
    /** @param {{ currentTarget: HTMLInputElement }} event */
    const oninput = ({ currentTarget }) => this.seek(currentTarget.valueAsNumber);
    const ref = (/** @type {HTMLInputElement} */ input) =>
      Object.assign(input, { valueAsNumber: moment });
    const slider = {
      type: "range",
      id: "timeline",
      max: replay.lastTick,
      "aria-label": "Timeline",
      "aria-valuetext": clock(moment),
    };
    const signs = marks.map(({ tick, sign }) =>
      h("span", { style: { left: `${(100 * tick) / (replay.lastTick || 1)}%` } }, sign),
    );
    const faster = () =>
      Object.assign(this, { speed: SPEEDS[SPEEDS.indexOf(speed) + 1] ?? SPEEDS[0] });
    return h(
      "div.transport",
      {},
      h(
        "div.timeline",
        {},
        h("div", { "aria-hidden": true }, signs),
        h("input", { ...slider, oninput, onchange: () => this.remember(), ref }),
      ),
      h(
        "div.row",
        {},
        signButton("back", "Step back", {
          onclick: () => this.stopAt(replay.before(moment)),
          "data-key": ",",
          "data-repeats": true,
        }),
        signButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", {
          class: "primary",
          onclick: () => this.toggle(),
          "data-key": "Space",
        }),
        signButton("next", "Step on", {
          onclick: () => this.stopAt(replay.after(moment)),
          "data-key": ".",
          "data-repeats": true,
        }),
        h("button", { onclick: faster, "aria-label": `${speed}× speed` }, `${speed}×`),
        h("span.faint", {}, `${clock(moment)} / ${clock(replay.lastTick)}`),
        soundButton(),
      ),
    );
  }

  /** What can be done with this moment of a replay that the hall has. */
  #ways() {
    const [{ id, players }, { moment }] = [this.#replay.match, this];
    const url = link(`replays/${encodeURIComponent(id)}?tick=${moment}`);
    const share = async () => {
      this.stopAt(moment);
      this.copied = (await copy(url)) ? url : "";
      redraw();
    };
    const seats = players.map(({ seat, name }) => {
      const href = link(
        `take/${encodeURIComponent(id)}?tick=${Math.min(moment, this.#replay.lastTick - 1)}&seat=${seat}`,
      );
      return h(
        "a",
        { href, rel: "nofollow", "data-key": seat === 0 && "t" },
        h("span", {}, "Take over as ", h("bdi", {}, name)),
      );
    });
    const words = this.copied === url ? "Link copied" : "Copy a link to this moment";
    return h(
      "nav.tabs",
      { "aria-label": "This moment" },
      h("button", { onclick: share, "aria-live": "polite", "data-key": "c" }, words),
      seats,
    );
  }

  /**
   * @param {{ tick: number, sign: string }[]} marks
   * @param {boolean} isStored
   * @returns {Child}
   */
  view(marks, isStored) {
    const { match, outcome, transcript, lastTick } = this.#replay;
    const current = Math.min(
      transcript.findLastIndex((it) => it.tick <= this.moment),
      this.#lines.length - 1,
    );
    /** @param {HTMLElement} log */
    const follow = (log) => {
      const [old, line] = [log.querySelector("[aria-current]"), log.children[current]];
      if (old === (line ?? null)) return;
      old?.removeAttribute("aria-current");
      line?.setAttribute("aria-current", "time");
      log.scrollTop = line instanceof HTMLElement ? line.offsetTop - log.clientHeight / 2 : 0;
    };
    const end =
      this.moment === lastTick &&
      !this.isPlaying &&
      h("div.ending", {}, call(story(match.players, outcome)));
    return [
      h("div", {}, h("div.framed", {}, this.board.view({ over: end })), this.#transport(marks)),
      h(
        "section.transcript",
        {},
        h("h2", {}, "Transcript"),
        h(
          "div.log",
          { role: "log", "aria-label": "Transcript", "aria-live": "off", tabindex: 0, ref: follow },
          this.#lines,
        ),
      ),
      isStored && this.#ways(),
    ];
  }
}

/**
 * @param {Element} element
 * @param {Replay} replay
 * @param {{ marks?: { tick: number, sign: string }[], isStored?: boolean }} about
 */
export function showReplay(element, replay, { marks = [], isStored = false } = {}) {
  const viewer = new Viewer(replay);
  const named = new URLSearchParams(location.search).get("tick");
  viewer.seek(Number(named) || 0);
  // A link that names a moment shows it standing still.
  viewer.isPlaying = !named && !prefersStillness.matches;
  addEventListener("keydown", (event) => {
    const isFree =
      !event.ctrlKey &&
      !event.metaKey &&
      !event.altKey &&
      !document.activeElement?.matches("input:not(#timeline), .log");
    if (!pressButton(event) && isFree && viewer.press(event.key)) event.preventDefault();
  });
  mount(element, () => viewer.view(marks, isStored));
}
