// Who the player is to the hall: the hello on each new socket, and what follows if that is refused.

/** @import { ClientMessage, Error as Refusal, Hello, ServerMessage } from "../../types/protocol" */
import { redraw, redrawSoon } from "../base/dom.js";
import { names } from "../base/site.js";
import { Socket } from "../base/socket.js";
import { route } from "./navigation.js";
import { queue, state } from "./state.js";

/** @typedef {Pick<Hello, "name" | "password" | "token" | "entry">} Claim */

/** With nothing in it, the claim is only to watch. @type {Claim} */
let claim = {};
/** What may yet be offered to a private hall. @type {string[]} */
let entries = [];
let isGreeting = false;
/** Messages wait for it, and keep their order. @type {Promise<unknown>} */
let folding = Promise.resolve();

/** @param {Promise<unknown>} listening */
export function holdMessagesUntil(listening) {
  folding = listening;
}
/** @type {Map<string, ((message: any) => void)[]>} */
const listeners = new Map();

export const socket = new Socket({
  opened() {
    const [page, code] = route();
    const pass = page === "join" && code?.includes("-") && claim.name ? code : undefined;
    entries = [claim.entry, pass, names.list()[0]?.token].filter((it) => typeof it === "string");
    greet();
  },
  received(message) {
    if (message.type === "welcome") {
      [isGreeting, state.connection, state.refusal] = [false, "open", { code: "", message: "" }];
      const { player, token } = message;
      if (player && token) {
        claim = { token };
        names.keep({ id: player.id, name: player.name, token });
      }
    }
    if (message.type === "error" && refused(message)) return redraw();
    folding.then(() => {
      state.live?.receive(message);
      for (const listener of listeners.get(message.type) ?? []) listener(message);
      if (message.type === "frame" || message.type === "ack") redrawSoon();
      else redraw();
    });
  },
  lost() {
    [state.connection, state.isSettled] = ["lost", false];
    state.live?.cutOff();
    redraw();
  },
});

/**
 * @template {ServerMessage["type"]} T
 * @param {T} type
 * @param {(message: Extract<ServerMessage, { type: T }>) => void} listener
 */
export function listen(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/** @param {ClientMessage} message */
export function send(message) {
  if (state.connection === "open") socket.send(message);
}

/** @param {Claim} wanted Without one, as before. */
export function connect(wanted = claim) {
  [claim, state.connection, state.isSettled] = [wanted, "connecting", false];
  socket.connect();
}

/** Under the name that this browser last used, or else it asks for one. */
export async function connectAsUsual() {
  if (names.list().length === 0) {
    askName();
    await names.restore();
    if (state.connection !== "asking") return;
  }
  const [known] = names.list();
  if (known) connect({ token: known.token });
  redraw();
}

export function askName() {
  socket.close();
  state.live?.cutOff();
  queue.set(null);
  Object.assign(state, {
    connection: "asking",
    player: undefined,
    chat: [],
    live: undefined,
    result: undefined,
  });
}

function greet() {
  isGreeting = true;
  socket.send({ type: "hello", protocol: 1, acks: true, ...claim, entry: entries.shift() });
}

/**
 * False if the error is not about signing in.
 * @param {Refusal} error
 */
function refused({ code, message }) {
  const isFinal = /^(replaced|kicked|banned|deleted|unsupported_protocol)$/.test(code);
  if (!isFinal && !isGreeting) return false;
  if (code === "entry_required" && entries.length > 0) {
    greet();
    return true;
  }
  state.refusal = { code, message };
  if (claim.token && (code === "bad_token" || code === "deleted")) names.forget(claim.token);
  if (code === "bad_token") {
    state.refusal.message = "This hall no longer knows you here. Give a name to go on.";
    askName();
  } else if (code === "deleted" || claim.name || code === "entry_required") {
    askName();
  } else if (isFinal) {
    socket.close();
    state.live?.cutOff();
    state.connection = "dismissed";
  } else {
    // Any other cause is no fault of the name's.
    socket.retry();
  }
  return true;
}
