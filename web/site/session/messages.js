// What each of the hall's messages does to the state. A match's own go to `Live`, in `connection.js`.

/** @import { Chat, Outcome, Parked, Tournament } from "../../types/protocol" */
import { redraw } from "../base/dom.js";
import { stored } from "../base/site.js";
import { play } from "../base/sound.js";
import { Live } from "../match/live.js";
import { listen, send, socket } from "./connection.js";
import { back, isAtLink, replace, route } from "./navigation.js";
import * as places from "./places.js";
import { beatenIn, isMuted, isSameMode, queue, state, tell, warn } from "./state.js";

const CHAT_LINES = 100;
/** Before the result shows, the last blow is seen to land, and the player's hands come to rest. */
const LAST_LOOK_MS = 1700;

/** The hall keeps none of a match's chat, so this tab does, for a reload. */
const heard = stored("sessionStorage", "chat", /** @type {typeof state.chat} */ ([]));

let lineCount = 0;
let hasGreeted = false;
/** The match in which the last welcome found the player. @type {string | null | undefined} */
let returningTo;

/** Calls a player who may be looking elsewhere. */
const ring = () => state.alerts.bell && play("call");

/**
 * @param {Partial<Chat> & { text: string }} said
 * @param {string} [match]
 */
function addLine(said, match) {
  state.chat = [...state.chat, { id: ++lineCount, at: performance.now(), said, match }].slice(
    -CHAT_LINES,
  );
  if (match) heard.set(state.chat.filter((it) => it.match === match));
}

listen("welcome", (welcome) => {
  const { player, last_result: last, playing, greeting } = welcome;
  Object.assign(state, {
    ...{ player: player ?? undefined, hallName: welcome.hall_name ?? "", parked: welcome.parked },
    ...{ hasPassword: Boolean(welcome.has_password), progress: welcome.progress ?? [] },
    ...{ alerts: welcome.alerts ?? { bell: true, title: true }, newRaids: welcome.new_raids ?? 0 },
    newGhostFights: welcome.new_ghost_fights ?? 0,
    // The hall tells again of whichever of these still stand.
    ...{ table: undefined, entered: undefined, challenges: [] },
  });
  const isFirst = !hasGreeted;
  if (greeting && player && isFirst) addLine({ text: greeting });
  hasGreeted ||= Boolean(player);
  returningTo = playing;
  places.forgetSought();
  places.doubtQueue(true);
  if (state.result) state.result = { ...state.result, offer: undefined, news: "" };
  if (state.result?.last.policy) state.result.last.policy.can_rematch = false;
  const [page, id] = route();
  const isAtResult = last && ((page === "match" && id === last.match) || page === "table");
  // One who comes in afresh is shown how their match ended.
  if (isAtResult || (last && page === "hall" && isFirst)) {
    if (state.live?.match.id === last.match) state.live.end(last.outcome);
    else state.live = undefined;
    state.result = { last, shownFrom: 0 };
    places.arriveAt("match", last.match);
  } else if (last) {
    send({ type: "leave", match: last.match });
  }
  if (!playing && player) places.requeue();
  // With a match to return to, its snapshot follows, and a link is followed after that.
  if (!playing && !places.followLink()) places.seekMatch();
  if (player) send({ type: "list_mutes" });
  send({ type: "follow_hall" });
});

listen("snapshot", (snapshot) => {
  const { live } = state;
  const isSeated = typeof snapshot.seat === "number";
  state.parked = state.parked.filter((it) => it.match !== snapshot.match);
  if (live?.match.id === snapshot.match) {
    places.forgetSought();
    // The server seats a resigner among the spectators, but this one asked to leave.
    if (!isSeated && live.isLeaving) places.leaveScreen();
    return;
  }
  // A pairing has called the player away, and the server saves that match.
  if (live?.isPlaying && live.info?.policy?.can_interrupt && !live.isCutOff)
    park({ ...live.match, ...live.info, match: live.match.id });
  if (!state.chat.some((it) => it.match === snapshot.match)) {
    const lines = heard.get().filter((it) => it.match === snapshot.match);
    state.chat.push(...lines.map((it) => ({ ...it, id: ++lineCount, at: -Infinity })));
  }
  live?.steering.stop();
  Object.assign(state, {
    live: new Live(snapshot, socket),
    result: undefined,
    table: undefined,
    notices: [],
  });
  if (isSeated) state.challenges = [];
  if (isSeated && snapshot.players.filter((it) => !it.bot).length > 1) {
    queue.set(null);
    ring();
  }
  // The match that the player was already in comes before the one that a link asks for.
  if (snapshot.match !== returningTo || !places.followLink())
    places.arriveAt("match", snapshot.match);
});

/** @param {Parked} saved */
function park({ match, game, mode, tick, day, slot }) {
  const isOther = (/** @type {Parked} */ it) =>
    it.game !== game || it.day !== day || it.slot !== slot;
  state.parked = [{ match, game, mode, tick, day, slot }, ...state.parked.filter(isOther)];
}

listen("ended", ({ match, outcome, why }) => {
  const { live } = state;
  if (live?.match.id !== match) return;
  const { game, mode, players, seat } = live.match;
  live.end(outcome);
  state.dialog = undefined;
  if (seat !== undefined) noteProgress(live, outcome);
  if (live.isLeaving && live.skipsResult) return places.leaveScreen();
  const delay = live.isLeaving ? 0 : LAST_LOOK_MS / (live.info?.tournament ? 2 : 1);
  state.result = {
    last: { ...live.info, match, game, mode, players, outcome, why },
    shownFrom: performance.now() + delay,
  };
  setTimeout(redraw, delay);
  const own = outcome.seats.find((it) => it.seat === seat)?.result;
  if (own === "win" || own === "loss") play(own === "win" ? "victory" : "defeat", delay / 1000);
});

/**
 * The server counts a result in the same way, but tells of it only in the next welcome.
 * @param {Live} live
 * @param {Outcome} outcome
 */
function noteProgress({ match: { game, mode, seat, players }, info }, { winners }) {
  const counts = info?.policy?.counts && winners.includes(seat ?? -1);
  const losers = players.filter((it) => counts && !winners.includes(it.seat));
  const beaten = [...(beatenIn({ game, mode }) ?? []), ...losers.flatMap((it) => it.bot ?? [])];
  state.progress = [
    { game, mode, beaten },
    ...state.progress.filter((it) => !isSameMode(it, { game, mode })),
  ];
}

listen("left", ({ parked }) => {
  const { live } = state;
  if (parked && live?.match.id === parked.match) {
    if (live.isPlaying) park(parked);
    tell(
      live.isPlaying
        ? "Saved. You can continue it from the hall."
        : "The player has saved that match for later.",
    );
  } else if (!(live?.isPlaying && live.isLeaving)) return;
  places.forgetMatch();
  places.leaveScreen();
});

listen("table", (table) => {
  // A rematch's table has neither a link nor terms.
  if (!table.url && !table.challenge)
    return tellOfRematch("Rematch offered. Waiting for an answer…", "ours");
  state.live = state.result = undefined;
  state.table = table;
  places.arriveAt("table");
});

/**
 * @param {string} news
 * @param {"ours" | "theirs"} [offer]
 */
function tellOfRematch(news, offer) {
  if (state.result) Object.assign(state.result, { news, offer });
  if (!offer && state.result?.last.policy) state.result.last.policy.can_rematch = false;
}

listen("rematch_offered", ({ from }) => {
  tellOfRematch(`${from} wants a rematch.`, "theirs");
  ring();
});
listen("rematch_withdrawn", ({ from }) =>
  tellOfRematch(`${from} has left, so there is no rematch.`),
);

listen("error", ({ code, message, seq }) => {
  // Only what the screen allows is sent, so a command that the rules refuse was just too late.
  if (seq) return code.includes("limit") && warn(message);
  if (!state.result && places.missMatch(message, code === "no_such_match")) return;
  if (state.result && (code === "table_closed" || code === "no_such_match"))
    return tellOfRematch("The rematch has lapsed.");
  if ((code === "table_closed" || code === "declined") && route()[0] === "table") {
    state.table = undefined;
    back();
  }
  if (isAtLink()) replace("hall");
  warn(message);
});

listen("queued", (queued) => {
  const old = queue.get();
  queue.set({ ...queued, since: old && isSameMode(queued, old) ? old.since : Date.now() });
  places.doubtQueue(false);
});
listen("unqueued", () => queue.set(null));

listen("hall", (hall) => {
  [state.hall, state.isSettled] = [hall, true];
  for (const said of hall.recent_chat ?? []) {
    const isKnown = state.chat.some(
      (it) => it.said.from === said.from && it.said.text === said.text,
    );
    if (!isKnown) addLine(said);
  }
});
listen("chat", (said) => addLine(said, state.live?.outcome ? undefined : state.live?.match.id));
listen("notice", ({ text }) => {
  addLine({ text });
  tell(text);
});

listen("mutes", ({ names }) => {
  state.muted = names;
  declineMuted();
});
listen("challenged", (challenge) => {
  state.challenges.push(challenge);
  declineMuted();
  if (!isMuted(challenge)) ring();
});
listen("challenge_withdrawn", ({ code }) => {
  state.challenges = state.challenges.filter((it) => it.code !== code);
});

function declineMuted() {
  for (const { code } of state.challenges.filter(isMuted)) send({ type: "decline", code });
  state.challenges = state.challenges.filter((it) => !isMuted(it));
}

listen("tournament", (/** @type {Tournament} */ about) => {
  const { id, name, own, cancelled, player_count } = about;
  const wasIn = state.entered?.id === id;
  state.tournament = { ...about, at: performance.now() };
  if (own && !own.out && about.state !== "ended") state.entered = state.tournament;
  else if (wasIn) {
    state.entered = undefined;
    if (cancelled) tell(`${name} has been cancelled.`);
    else if (about.state === "ended")
      tell(`${name} is over. Your place: ${own?.rank} of ${player_count}.`);
    else if (own?.eliminated)
      tell(`You are knocked out of ${name}. Your place: ${own.rank} of ${player_count}.`);
    else tell(`You are out of ${name} until you enter again.`);
  }
});

listen("account", (player) => {
  state.player = player;
});
listen("sign_ins", ({ sign_ins }) => {
  state.signIns = sign_ins;
});
listen("raided", () => void state.newRaids++);
listen("ghost_fought", () => {
  state.newGhostFights++;
  if (!state.live?.isPlaying) tell("Someone has fought your ghost.");
});
listen("password_set", () => {
  state.hasPassword = true;
  tell("Your password is set.");
});
