// The WebSocket to the hall. It notices a server that has gone silent, and connects again until it
// is closed.

/** @import { ClientMessage, ServerMessage } from "../../types/protocol" */
import { link } from "./site.js";

const PING_AFTER_MS = 4000;
const GIVE_UP_MS = 5000;
/** How long the quickest answer stands for the socket's round trip. */
const WINDOW_MS = 12000;

export class Socket {
  /** @type {WebSocket | undefined} */
  #webSocket;
  #timer = 0;
  #failures = 0;
  #heardAt = 0;
  /** When the answer that is awaited was asked for. */
  #askedAt = 0;
  /** @type {{ time: number, at: number }[]} */
  #answers = [];
  #isWanted = false;
  #listener;

  /** @param {{ opened(): void, received(message: ServerMessage): void, lost(): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    setInterval(() => this.#check(), 1000);
    // A page that is kept for the Back button must not hold its seat meanwhile.
    addEventListener("pagehide", () => this.#lose(false));
    const hurry = () => this.#isWanted && !this.#webSocket && !document.hidden && this.connect();
    for (const type of ["pageshow", "online", "visibilitychange"]) addEventListener(type, hurry);
  }

  connect() {
    this.close();
    this.#isWanted = true;
    const webSocket = new WebSocket(link("ws?browser=true").replace("http", "ws"));
    [this.#webSocket, this.#askedAt] = [webSocket, performance.now()];
    webSocket.onopen = () => this.#listener.opened();
    webSocket.onclose = () => this.#lose(true);
    webSocket.onmessage = ({ data }) => {
      const [message, now] = [JSON.parse(data), performance.now()];
      if (message.type === "pong" && this.#askedAt) this.noteAnswer(now - this.#askedAt);
      if (message.type === "welcome") this.#failures = 0;
      [this.#heardAt, this.#askedAt] = [now, 0];
      this.#listener.received(message);
    };
  }

  /** Closes, and connects again in a while. */
  retry() {
    this.#lose(true);
  }

  close() {
    clearTimeout(this.#timer);
    if (this.#webSocket) {
      Object.assign(this.#webSocket, { onopen: null, onclose: null, onmessage: null }).close();
    }
    [this.#webSocket, this.#isWanted] = [undefined, false];
  }

  /**
   * Nothing is kept for later: after a break the server's snapshot is the truth.
   * @param {ClientMessage} message
   */
  send(message) {
    if (this.#webSocket?.readyState === WebSocket.OPEN)
      this.#webSocket.send(JSON.stringify(message));
  }

  /** @param {number} time How long the hall took to answer something. */
  noteAnswer(time) {
    const at = performance.now();
    this.#answers = this.#answers.filter((it) => it.time < time && at < it.at + WINDOW_MS);
    this.#answers.push({ time, at });
  }

  /** The quickest recent answer, since a command's waits for a tick too. */
  get roundTrip() {
    return this.#answers[0]?.time ?? 0;
  }

  #check() {
    const now = performance.now();
    if (!this.#webSocket) return;
    if (this.#askedAt) {
      if (now > this.#askedAt + GIVE_UP_MS * (1 + this.#failures)) this.#lose(true);
    } else if (now > this.#heardAt + PING_AFTER_MS) {
      this.#askedAt = now;
      this.send({ type: "ping" });
    }
  }

  /** @param {boolean} triesAgain */
  #lose(triesAgain) {
    if (!this.#isWanted) return;
    this.close();
    this.#isWanted = true;
    // Chance spreads a whole hall's return after a restart.
    const wait = Math.min(5000, 250 * 2 ** this.#failures++) * (0.6 + 0.4 * Math.random());
    if (triesAgain) this.#timer = window.setTimeout(() => this.connect(), wait);
    this.#listener.lost();
  }
}
