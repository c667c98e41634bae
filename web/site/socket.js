// The connection to the server, which opens itself again until the server says not to.

/** @import { FromPage, Size, ToPage, Visitor } from "./wire.js" */

const BEAT_MS = 1500;
/** How many beats may pass in silence. Beats are counted since a hidden tab's timers run late. */
const PATIENCE = { open: 3, opening: 8 };
const RETRY_MS = { least: 250, most: 4000 };

export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  /** The next beat or the next try. There is none once the server has said `closed`. */
  #timer = 0;
  #silentBeats = 0;
  #retryMs = RETRY_MS.least;
  #url;
  #owner;

  /**
   * @param {URL} root
   * @param {object} owner
   * @param {() => Visitor & Size} owner.introduce
   * @param {(message: ToPage) => void} owner.receive
   * @param {() => void} owner.lost
   */
  constructor(root, owner) {
    this.#url = `${root.href.replace(/^http/, "ws")}play/socket`;
    this.#owner = owner;
    const wake = () => {
      if (this.#timer && !this.#socket && !document.hidden) this.open();
    };
    addEventListener("online", wake);
    document.addEventListener("visibilitychange", wake);
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    this.close();
    const socket = new WebSocket(this.#url);
    socket.onopen = () => {
      this.#silentBeats = 0;
      this.send({ type: "open", ...this.#owner.introduce() });
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#retry();
    this.#socket = socket;
    this.#silentBeats = 0;
    this.#timer = window.setInterval(() => this.#beat(), BEAT_MS);
  }

  /**
   * Nothing is kept for later: a key would reach another screen than it was meant for.
   * @param {FromPage} message
   */
  send(message) {
    if (this.isOpen) this.#socket?.send(JSON.stringify(message));
  }

  /** @param {ToPage} message */
  #receive(message) {
    this.#silentBeats = 0;
    if (message.type === "pong") this.#retryMs = RETRY_MS.least;
    if (message.type === "closed") this.close();
    this.#owner.receive(message);
  }

  #beat() {
    this.#silentBeats += 1;
    if (this.#silentBeats > (this.isOpen ? PATIENCE.open : PATIENCE.opening)) this.#retry();
    else this.send({ type: "ping" });
  }

  #retry() {
    this.close();
    // At random, so that a restarted server does not get all its visitors at once.
    this.#timer = window.setTimeout(() => this.open(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS.most);
    this.#owner.lost();
  }

  close() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#socket) return;
    // A dead socket can take minutes to report that it has closed.
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }
}
