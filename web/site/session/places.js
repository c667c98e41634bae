// Keeps the address and the player's place in the hall in step. The hall leads to a table or a match,
// and going anywhere else leaves it.

/** @import { BotLevel, ClientMessage, Create } from "../../types/protocol" */
import { get } from "../base/site.js";
import { send } from "./connection.js";
import { addressOf, back, go, isAtLink, onNavigation, replace, route } from "./navigation.js";
import { queue, state, tell, warn } from "./state.js";

/** The match that has been asked for by its address, and has not come yet. */
let sought = "";
/** What is to be asked for once the player's match is over. @type {ClientMessage | undefined} */
let afterwards;
let askToLeave = () => {};

/** @param {() => void} ask It is called when Back would leave a match that is being played. */
export const onLeavingMatch = (ask) => {
  askToLeave = ask;
};

/** The match that the player is at, whether or not it is over. */
const currentMatch = () => state.live?.match.id ?? state.result?.last.match;

/** The match whose address is open. */
function addressedMatch() {
  const [page, id] = route();
  return page === "match" || page === "watch" ? id : undefined;
}

/**
 * Shows where the hall has put the player.
 * @param {string[]} parts
 */
export function arriveAt(...parts) {
  const [page] = route();
  if (parts[0] === "match") sought = "";
  if (location.href === addressOf(...parts) || (parts[1] && addressedMatch() === parts[1])) return;
  // Back passes over a table that has filled, and over the match before a rematch.
  if (["table", "match", "watch", "challenge"].includes(page)) return replace(...parts);
  // A link has no screen behind it, so it gets the hall's.
  if (isAtLink()) history.replaceState(history.state, "", addressOf("hall"));
  go(...parts);
}

onNavigation(() => {
  const [id, { live, table }] = [currentMatch(), state];
  state.dialog = undefined;
  if (id && id !== addressedMatch()) {
    if (live?.isPlaying && state.connection === "open") {
      go("match", id);
      return askToLeave();
    }
    send({ type: "leave", match: id });
    forgetMatch();
  }
  if (table && route()[0] !== "table") {
    state.table = undefined;
    send({ type: "leave" });
    tell(
      table.url ? "Your table is closed, and its link with it." : "Your challenge is withdrawn.",
    );
  }
  seekMatch();
});

/** For a match that the hall knows the player to have left. */
export function forgetMatch() {
  state.live?.steering.stop();
  state.live = state.result = undefined;
  // The hall sends no news to someone at a match.
  send({ type: "follow_hall" });
  requeue();
  if (afterwards) send(afterwards);
  afterwards = undefined;
}

/** Finds the match of the address, wherever it now is: saved, being played, or over. */
export function seekMatch() {
  const id = addressedMatch();
  if (!id || state.connection !== "open" || id === sought) return;
  if (id === currentMatch() && !state.live?.isCutOff) return;
  sought = id;
  if (!/^[0-9a-f-]{32,36}$/i.test(id)) return void missMatch("That link is damaged.");
  send({ type: state.parked.some((it) => it.match === id) ? "resume" : "watch", match: id });
}

/**
 * Says whether a match was being sought, which the error is then about.
 * @param {string} cause
 * @param {boolean} mayBeOver
 */
export function missMatch(cause, mayBeOver = false) {
  const id = sought;
  if (!id || id !== addressedMatch()) return false;
  const giveUp = () => {
    warn(mayBeOver ? "That match is not being played. It may have been saved for later." : cause);
    forgetMatch();
    replace("hall");
  };
  const show = (/** @type {import("../../types/protocol").ReplaySummary} */ summary) => {
    if (id !== addressedMatch()) return;
    state.live?.end(summary.outcome);
    state.result = { last: { ...summary, match: id }, shownFrom: 0 };
  };
  if (mayBeOver)
    get(`api/v1/replays/${id}`)
      .then((it) => it.json())
      .then(show, giveUp);
  else giveUp();
  return true;
}

/** After a welcome, nothing that was asked for is still on its way. */
export function forgetSought() {
  sought = "";
}

/** Does what a link asks for. False if the address is no such link. */
export function followLink() {
  const [page, part] = route();
  if (!isAtLink()) return false;
  const query = new URLSearchParams(location.search);
  const [tick, seat] = ["tick", "seat"].map((name) => Number(query.get(name)));
  const bot = /** @type {BotLevel | null} */ (query.get("bot") || null);
  if (state.live) arriveAt("match", state.live.match.id);
  if (page === "join") join(part);
  if (page === "take") whenFree({ type: "create", from: { replay: part, tick, seat }, bot });
  if (page === "raid")
    whenFree({ type: "create", game: "siege", mode: "raid", options: { defender: part } });
  return true;
}

/**
 * @param {string} code
 * @param {boolean} unrated
 */
export const join = (code, unrated = false) => whenFree({ type: "join", code, unrated });

/** @param {Create} request */
export const create = (request) => send({ type: "create", ...request });

/**
 * A lesson gives way at once, and any other match when it ends.
 * @param {ClientMessage} request
 */
function whenFree(request) {
  const { live } = state;
  if (!live?.isPlaying) return send(request);
  afterwards = request;
  if (live.info?.slot === "lesson") live.resign(true);
  else warn("You are in a match. Once you have left it, you will go where the link leads.");
}

/** Leaves the match's screen, for the one that it was reached from. */
export function leaveScreen() {
  if (addressedMatch()) back();
}

/**
 * The place is kept while the player plays alone or watches.
 * @param {{ game: string, mode: string, programs?: boolean }} about
 */
export function enterQueue({ game, mode, programs }) {
  send({ type: "queue", game, mode, programs, keep: true });
}

export function leaveQueue() {
  if (isQueued()) send({ type: "leave" });
  queue.set(null);
}

/** The hall has not told of the place since the last welcome, so it may have lapsed. */
let isQueueInDoubt = false;

export const isQueued = () => Boolean(queue.get()) && !isQueueInDoubt;

/** @param {boolean} isInDoubt */
export const doubtQueue = (isInDoubt) => {
  isQueueInDoubt = isInDoubt;
};

/** Taking a place again would leave a result, so it waits for that. */
export function requeue() {
  const place = queue.get();
  if (place && isQueueInDoubt && !state.result) enterQueue(place);
}
