// All that the client knows. `messages.js` folds the hall's messages into it, and pages are views of it.

/** @import { Alerts, Challenged, Chat, GameMode, Hall, LastResult, Parked } from "../../types/protocol" */
/** @import { Player, Progress, Queued, SignIn, Table, Tournament } from "../../types/protocol" */
/** @import { Child } from "../base/dom.js" */
/** @import { Live } from "../match/live.js" */
import { redraw } from "../base/dom.js";
import { stored } from "../base/site.js";

/**
 * @typedef {object} Line A line of chat, or with no `from` a notice of the hall's.
 * @property {number} id
 * @property {number} at When it was heard.
 * @property {Partial<Chat> & { text: string }} said
 * @property {string} [match] Where it was heard, if not in the hall.
 *
 * @typedef {object} Result A match that is over, and that the player has yet to leave.
 * @property {Omit<LastResult, "watchers">} last
 * @property {number} shownFrom
 * @property {string} [news] Of a rematch.
 * @property {"ours" | "theirs"} [offer]
 */

const { dataset } = /** @type {HTMLElement} */ (document.getElementById("app"));

export const state = {
  /** As the server rendered the page: its title, what is wrong with its link, and whether that is dead. */
  arrival: { title: dataset.title ?? "", notice: dataset.notice ?? "", isDead: "dead" in dataset },
  /** @type {GameMode[]} */
  modes: JSON.parse(dataset.modes ?? "[]"),
  /** `asking` is for a name. After `dismissed` there is no coming back unasked. */
  connection: /** @type {"asking" | "connecting" | "open" | "lost" | "dismissed"} */ ("connecting"),
  /** Why the hall has turned the player away. */
  refusal: { code: "", message: "" },
  /** The hall has said all that follows a welcome. */
  isSettled: false,
  /** @type {Player | undefined} */
  player: undefined,
  hallName: "",
  hasPassword: false,
  /** @type {Alerts} */
  alerts: { bell: true, title: true },
  /** @type {Parked[]} */
  parked: [],
  /** @type {Progress[]} */
  progress: [],
  newRaids: 0,
  newGhostFights: 0,
  /** @type {SignIn[]} */
  signIns: [],
  /** @type {Hall | undefined} */
  hall: undefined,
  /** @type {Line[]} */
  chat: [],
  /** @type {string[]} */
  muted: [],
  /** @type {Table | undefined} */
  table: undefined,
  /** @type {Challenged[]} */
  challenges: [],
  /** The one that is being followed. @type {(Tournament & { at: number }) | undefined} */
  tournament: undefined,
  /** The one in which the player is being paired. @type {(Tournament & { at: number }) | undefined} */
  entered: undefined,
  /** @type {Live | undefined} */
  live: undefined,
  /** @type {Result | undefined} */
  result: undefined,
  /** @type {{ text: string, isWarning: boolean, until: number }[]} */
  notices: [],
  /** @type {{ title: string, view: () => Child } | undefined} */
  dialog: undefined,
};

/** The player's place in a queue. The hall forgets it with the connection, and it is then taken again. */
export const queue = stored(
  "sessionStorage",
  "queue",
  /** @type {(Queued & { since: number }) | null} */ (null),
);

/**
 * Two games can each have a mode of one name.
 * @param {{ game: string, mode: string }} one
 * @param {{ game: string, mode: string } | null | undefined} other
 */
export const isSameMode = (one, other) => one.game === other?.game && one.mode === other.mode;

/** @param {{ game: string, mode: string }} about */
export const modeOf = (about) => state.modes.find((it) => isSameMode(it, about));

/** @param {{ game: string, mode: string }} about */
export const titleOf = (about) => modeOf(about)?.title ?? `${about.game}/${about.mode}`;

/**
 * The house bots that the player has beaten in a mode. Nothing, if they have never played it.
 * @param {{ game: string, mode: string }} about
 */
export const beatenIn = (about) => state.progress.find((it) => isSameMode(it, about))?.beaten;

/** @param {{ from?: string, former_names?: string[] }} sender */
export const isMuted = ({ from = "", former_names = [] }) =>
  [from, ...former_names].some((name) => state.muted.includes(name));

/**
 * Shows a line for long enough to read it.
 * @param {string} text
 */
export function tell(text, isWarning = false) {
  const until = performance.now() + 2500 + 55 * text.length;
  state.notices = [
    ...state.notices.filter((it) => it.text !== text).slice(-1),
    { text, isWarning, until },
  ];
  redraw();
}

/** @param {string} text */
export const warn = (text) => tell(text, true);
