// The panel of chat: its lines, and the line being typed, which may be a command.

import { isTouchScreen } from "../base/device.js";
import { h, submitting } from "../base/dom.js";
import { closedField } from "../base/typing.js";
import { listen, send } from "../session/connection.js";
import { go } from "../session/navigation.js";
import { isMuted, state, warn } from "../session/state.js";
import { mute, ORDERS, person } from "./people.js";

/** The match in whose chat a line would be heard. */
const audience = () => (state.live?.outcome ? undefined : state.live?.match.id);
/** Where the line that is being typed was begun. @type {string | undefined} */
let meantFor;
/** What has been typed outlasts the page, as when a match begins. */
let draft = "";
let lastSaid = "";

// A line that the hall refuses can be sent again.
listen("error", ({ code, seq }) => {
  const input = document.querySelector(".chat input");
  if (seq || !/^(muted|bad_chat|rate_limited)$/.test(code) || draft) return;
  [draft, lastSaid] = [lastSaid, ""];
  if (input) Object.assign(input, { value: draft });
});
listen("chat", ({ from }) => {
  if (from === state.player?.name) lastSaid = "";
});

/**
 * The hall's history has every line. A match's has its own, and then the hall's once it is over.
 * @param {{ id?: string, since: number }} [match] With when it came on show.
 */
export function linesOf(match) {
  /** @param {(typeof state.chat)[number]} line */
  const belongs = (line) =>
    !match || line.match === match.id || (line.at > match.since && !(line.said.from && audience()));
  return state.chat.filter((line) => !isMuted(line.said) && belongs(line));
}

/**
 * Says whether the line has been dealt with.
 * @param {string} typed
 */
function say(typed) {
  const [, word, rest] = typed.trim().match(/^\/([^ ,:]*)[ ,:]*(.*)/) ?? [];
  const [order, name] = [word?.toLowerCase(), rest?.replace(/^@/, "")];
  if (state.connection !== "open") return false;
  if (state.player?.moderator && ORDERS.includes(order)) send({ type: "chat", text: typed });
  else if (order === "challenge") go("challenge", name);
  // A name may have spaces, so the server finds where it ends.
  else if (order === "report") send({ type: "report", reason: rest });
  else if (/^(un)?(mute|ignore)$/.test(order) && name) mute(name, !order.startsWith("un"));
  else if (typed.startsWith("/") || ORDERS.includes(order)) {
    warn(
      "Nothing was sent. The commands are /challenge, /report, /mute and /unmute, each with a name.",
    );
    return false;
  } else if (meantFor && meantFor !== audience()) {
    meantFor = audience();
    warn("Not sent: others would hear it now. Send it again to say it all the same.");
    return false;
  } else if (typed.trim()) send({ type: "chat", text: typed });
  return true;
}

/**
 * Keeps a log at its end, unless the reader has scrolled back.
 * @param {HTMLElement} log
 */
export function followEnd(log) {
  const last = log.lastElementChild;
  if (Reflect.get(log, "followed") === last) return;
  Reflect.set(log, "followed", last);
  const below = log.scrollHeight - log.scrollTop - log.clientHeight;
  if (below < 160 || log.scrollTop === 0) log.scrollTop = log.scrollHeight;
}

/** @param {Parameters<typeof linesOf>[0]} [match] */
export function chatPanel(match) {
  const lines = linesOf(match).map(({ id, said: { from, text, moderator, program } }) => {
    const speaker = from
      ? [person(from, program), moderator && h("small", {}, "[mod] ")]
      : h("b", {}, "[hall] ");
    return h("p", { key: id }, speaker, h("bdi", {}, text));
  });
  const onsubmit = submitting(({ text }, form) => {
    if (!say(text)) return;
    [draft, lastSaid] = ["", text];
    form.reset();
    // The keys steer again.
    if (state.live?.isPlaying) form.querySelector("input")?.blur();
  });
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const oninput = ({ currentTarget: { value } }) => {
    if (!draft) meantFor = audience();
    draft = value;
  };
  /** @param {KeyboardEvent & { currentTarget: HTMLInputElement }} event */
  const onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    event.currentTarget.blur();
  };
  /** @param {HTMLInputElement} input @param {boolean} isNew */
  const ref = (input, isNew) => {
    if (!isNew) return;
    input.value = draft;
    // A phone's keyboard would hide the new screen.
    if (closedField()?.matches("[name=text]") && !isTouchScreen.matches) input.focus();
  };
  const to = !audience() ? "everyone" : state.live?.isPlaying ? "this match" : "the spectators";
  const typing = {
    name: "text",
    maxlength: 200,
    autocomplete: "off",
    enterkeyhint: "send",
    "data-key": "/",
  };
  const input = {
    ...typing,
    "aria-label": `Say to ${to}`,
    placeholder: `Say to ${to}`,
    oninput,
    onkeydown,
    ref,
  };
  return h(
    "section.chat",
    {},
    h("h2", {}, "Chat"),
    h("div.log", { role: "log", "aria-label": "Chat", tabindex: 0, ref: followEnd }, lines),
    match && !audience() && h("small.won", {}, "The match is over: the whole hall hears you now."),
    state.player && h("form.row", { onsubmit }, h("input", input), h("button", {}, "Send")),
  );
}
