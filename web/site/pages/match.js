// A live match and then its result, for a player or a spectator, with the transcript and the chat.

/** @import { Match } from "../match/fold.js" */
/** @import { Live } from "../match/live.js" */
/** @import { Page } from "./parts.js" */
import { isTyping, keyOf } from "../base/device.js";
import { h, redraw, signButton } from "../base/dom.js";
import { loadStyles } from "../base/site.js";
import { play, soundButton } from "../base/sound.js";
import { namesOf, seconds, story, TICK_MS } from "../base/words.js";
import { pad } from "../match/pad.js";
import { STEERING } from "../match/scene.js";
import { connectAsUsual, listen, send } from "../session/connection.js";
import { onBack } from "../session/navigation.js";
import { isQueued, leaveScreen, onLeavingMatch } from "../session/places.js";
import { isSameMode, modeOf, state, titleOf } from "../session/state.js";
import { button, pending, poster, showDialog } from "./parts.js";

await loadStyles("match");

/** For how long a line of chat lies over the bar. */
const TICKER_MS = 4500;

/** What this page has noted about the match on show. */
let seen = notes();
/**
 * What a match's first picture does not wait for.
 * @type {Partial<typeof import("./chat.js") & typeof import("./leaving.js") & typeof import("./result.js")>}
 */
const later = {};
const lines = () => later.linesOf?.(seen) ?? [];
const togglePanel = () => Object.assign(seen, { isPanelOpen: !seen.isPanelOpen });

/** @param {string} [id] */
function notes(id) {
  return {
    id,
    since: performance.now(),
    isPanelOpen: false,
    linesRead: 0,
    hasPaused: false,
    wasAwaited: true,
  };
}

/** @param {Live} live */
const isAwaited = ({ canAct, board }) => canAct && Boolean(board.game?.awaits(board.scene()));
/** @param {Live} live */
const hasCompany = ({ match }) => match.players.filter((it) => !it.bot).length > 1;

onLeavingMatch(() => state.live && later.askToLeave?.(state.live));
onBack(() => {
  const wasOpen = seen.isPanelOpen && Boolean(state.live ?? state.result);
  seen.isPanelOpen = false;
  return wasOpen;
});
listen("welcome", () => {
  seen.hasPaused = false;
});
listen("frame", () => {
  const awaits = Boolean(state.live && isAwaited(state.live));
  if (awaits && !seen.wasAwaited && state.alerts.bell) play("turn", 0.1);
  seen.wasAwaited = awaits;
});
// A spectator who stays is taken to a rematch.
listen("hall", ({ matches }) => {
  const old = state.result?.last;
  if (!old || state.live?.match.seat !== undefined || !state.live) return;
  const rematch = matches.find(
    (it) =>
      it.id > old.match && isSameMode(it, old) && namesOf(it.players) === namesOf(old.players),
  );
  if (rematch) send({ type: "watch", match: rematch.id });
});

addEventListener("keyup", ({ code, key }) => {
  // A Mac reports no release while Cmd is down.
  if (key === "Meta") state.live?.steering.stop();
  state.live?.steering.release(code);
});
addEventListener("blur", () => state.live?.steering.stop());
document.addEventListener("visibilitychange", () => {
  const { live, dialog } = state;
  if (document.hidden && live?.isPlaying && live.info?.policy?.can_pause && !dialog)
    later.pause?.(live);
  redraw();
});

/** A dialog or chat pauses a match that can be paused. @param {Live} live */
function pauseWhileCovered(live) {
  const isCovered = Boolean(state.dialog) || seen.isPanelOpen || isTyping();
  if (isCovered) live.steering.stop();
  if (
    !live.isPlaying ||
    live.isCutOff ||
    !live.info?.policy?.can_pause ||
    isCovered === seen.hasPaused
  )
    return;
  seen.hasPaused = isCovered;
  send({ type: isCovered ? "pause" : "unpause" });
}

/** Why play has stopped, or what must be done. @param {Live} live */
function warning(live) {
  const { pause, match, info, isCutOff, outcome } = live;
  if (outcome) return outcome.reason !== "played_out" && story(match.players, outcome);
  if (isCutOff) return live.isPlaying ? "Reconnecting. Your seat is held." : "Reconnecting…";
  if (!pause) {
    const mustAct = info?.act_by && live.isPlaying && live.seq === 0;
    return mustAct && `Act within ${seconds(Number(info.act_by) - live.now())} s, or forfeit.`;
  }
  const left = (/** @type {number} */ ms) => seconds((ms - performance.now() + pause.at) / TICK_MS);
  const nameOf = (/** @type {number} */ seat) => match.players[seat]?.name;
  const [absent] = pause.absent;
  if (absent) return `${nameOf(absent.seat)} is away: ${left(absent.ms_left)} s left`;
  if (pause.resumes_in_ms) return `Get ready… ${Math.max(1, left(pause.resumes_in_ms))}`;
  if (pause.waits_for_storage) return "Waiting until the hall can save the turn";
  return pause.paused_by === match.seat ? "Paused" : `${nameOf(pause.paused_by ?? 0)} has paused`;
}

/** The newest line of chat, for a screen that has no room for the panel. */
function ticker() {
  const line = lines().at(-1);
  if (!line || seen.isPanelOpen || performance.now() > line.at + TICKER_MS) return;
  const { from = "[hall]", text } = line.said;
  const words = h("span", {}, h("b", {}, h("bdi", {}, from), ": "), h("bdi", {}, text));
  return h("p.ticker", { "aria-hidden": true, onclick: togglePanel }, words);
}

/** @param {{ game: string, mode: string }} about */
function showGuide(about) {
  const walks = state.live?.board.game?.walker;
  showDialog(titleOf(about), () => [
    modeOf(about)?.guide.map((words) => h("p", {}, words)),
    h(
      "p.for-keys.faint",
      {},
      walks && "Walk with the arrows, or W, A, S and D. ",
      "Each button shows its key. / opens the chat, and Q leaves.",
    ),
  ]);
}

/** @param {{ game: string, mode: string }} about */
function bar(about) {
  const { live, player, result } = state;
  const heard = lines().filter((it) => it.said.from !== player?.name).length;
  if (seen.isPanelOpen) seen.linesRead = heard;
  const unread = heard > seen.linesRead && heard - seen.linesRead;
  const watchers = !live?.outcome && live?.info?.watchers;
  const isCalled = live && seen.isPanelOpen && isAwaited(live);
  const notes = [
    isCalled && "Your move",
    watchers && `${watchers} watching`,
    isQueued() && "In the queue",
  ];
  const note = notes.filter(Boolean).join(" · ");
  return h(
    "div.bar",
    {},
    signButton("back", "Leave the match", {
      onclick: () => (live ? later.askToLeave?.(live) : leaveScreen()),
      "data-key": "Escape q",
    }),
    h(
      "h1",
      { tabindex: -1 },
      (live?.info ?? result?.last)?.day ? "Daily maze" : titleOf(about),
      note && h("small", {}, " ", note),
    ),
    live?.isPlaying &&
      live.info?.policy?.can_pause &&
      signButton("pause", "Pause", { onclick: () => later.pause?.(live), "data-key": "." }),
    signButton("help", "How to play", { onclick: () => showGuide(about), "data-key": "?" }),
    soundButton(),
    ticker(),
    signButton(
      seen.isPanelOpen ? "close" : "chat",
      `Chat and transcript${unread ? `, ${unread} new` : ""}`,
      {
        class: "opens-panel",
        "aria-expanded": seen.isPanelOpen,
        "data-unread": unread,
        onclick: togglePanel,
      },
    ),
  );
}

/** @param {Match | undefined} match */
function panel(match) {
  const { log = [], logged = 0 } = match ?? {};
  const told = log.map((text, index) => h("p", { key: logged + index }, text));
  // Closed, it is out of sight but is still read out. It opens for whoever tabs to it.
  const onfocusin = (/** @type {{ currentTarget: Element }} */ { currentTarget }) => {
    seen.isPanelOpen ||= currentTarget.clientWidth < 2;
  };
  return h(
    "aside.panel",
    { class: seen.isPanelOpen && "open", onfocusin },
    h(
      "section",
      {},
      h("h2", {}, "Transcript"),
      h(
        "div.log",
        { role: "log", "aria-label": "Transcript", tabindex: 0, ref: later.followEnd },
        told,
      ),
    ),
    later.chatPanel?.(seen),
    !state.player && button("Sign in to chat", connectAsUsual),
  );
}

/** @type {Page} */
export default {
  fills: true,
  open() {
    for (const script of [import("./chat.js"), import("./leaving.js"), import("./result.js")])
      script.then((loaded) => Object.assign(later, loaded), String).then(redraw);
  },
  title() {
    const { live, alerts } = state;
    if (!live) return "";
    const isNew = live.isPlaying && live.seq === 0 && hasCompany(live);
    const news = !alerts.title
      ? ""
      : isAwaited(live)
        ? "Your move: "
        : isNew
          ? "Your match has begun: "
          : "";
    return news + namesOf(live.match.players);
  },
  press(event) {
    const [{ live }, key] = [state, keyOf(event)];
    const { game } = live?.board ?? {};
    if (!live?.isPlaying || !game || !key) return;
    const scene = live.board.scene();
    if (STEERING[key] && game.steers?.(scene)) {
      if (!event.repeat) live.steering.press(event.code, STEERING[key]);
    } else if (!game.press?.(key, scene, live.hand)) return;
    event.preventDefault();
  },
  view() {
    const { live, result } = state;
    const about = live?.match ?? result?.last;
    if (!about) return pending({});
    const id = live?.match.id ?? result?.last.match;
    if (seen.id !== id) seen = notes(id);
    const card = result && performance.now() >= result.shownFrom && later.resultCard?.(result);
    if (!live) {
      const ending = result && later.endingOf?.(result.last);
      const board = ending?.match
        ? ending.board.view({ under: card })
        : h("div.board", {}, h("div.field", {}, poster(result?.last.day ? "daily" : about)), card);
      return h("div.match", {}, bar(about), board, panel(ending?.match));
    }
    pauseWhileCovered(live);
    const [{ board, hand, steering }, words] = [live, !card && warning(live)];
    const [{ game }, scene] = [board, board.scene()];
    const controls = game &&
      live.match.seat !== undefined && [
        game.steers?.(scene) && pad(steering),
        game.controls(scene, hand),
      ];
    return h(
      "div.match",
      { key: id },
      bar(about),
      board.view({
        over:
          words &&
          h(
            "p.warning",
            { role: "timer", class: (live.pause || live.isCutOff) && "stopped" },
            words,
          ),
        under: card || controls,
        tap: (cell) => live.canAct && game?.tap?.(cell, board.scene(), live.hand),
      }),
      h("p.unseen", { role: "status" }, isAwaited(live) && "Your move."),
      panel(live.match),
    );
  },
};
