// What can show over any page: a wait, a challenge, notices and a dialog.

/** @import { Challenged } from "../../types/protocol" */
/** @import { Child } from "../base/dom.js" */
import { h, redraw, signButton } from "../base/dom.js";
import { onHeldKey } from "../base/typing.js";
import { clock, progressOf, spoken, TICK_MS } from "../base/words.js";
import { send } from "../session/connection.js";
import { route } from "../session/navigation.js";
import { create, enterQueue, join, leaveQueue } from "../session/places.js";
import { isSameMode, queue, state, titleOf, warn } from "../session/state.js";
import { button, closeDialog, linkButton } from "./parts.js";
import { recordAgainst } from "./people.js";

onHeldKey(() => warn("What you were typing has closed. Press Esc to use the keys."));

/** @param {Challenged} challenged */
function challengeCard({ from, code, options, challenge, ...about }) {
  /** @param {() => void} act */
  const answer = (act) => () => {
    state.challenges = state.challenges.filter((it) => it.code !== code);
    act();
  };
  const terms = [
    titleOf(about),
    ...Object.values(options ?? {}).map((it) => typeof it !== "object" && spoken(`${it}`)),
    challenge?.rated && "rated",
  ];
  return h(
    "section.offer",
    { key: code, role: "alert" },
    h(
      "p",
      {},
      h("b", {}, h("bdi", {}, from), " challenges you: "),
      terms.filter(Boolean).join(", "),
    ),
    challenge && h("p.faint", {}, recordAgainst(challenge)),
    h(
      "div.row",
      {},
      button(
        "Accept",
        answer(() => join(code)),
        { class: "primary", "data-key": "y Enter", "data-hint": "y" },
      ),
      challenge?.rated &&
        button(
          "Unrated",
          answer(() => join(code, true)),
          { "data-key": "u" },
        ),
      button(
        "Decline",
        answer(() => send({ type: "decline", code })),
        { "data-key": "n" },
      ),
    ),
  );
}

/** What the player is waiting for, while they are on other pages. */
function waits() {
  const [place, { entered }] = [queue.get(), state];
  if (place) {
    const { game, mode, programs, since } = place;
    const hasProgram =
      !programs && state.hall?.programs_waiting?.some((it) => isSameMode(it, place));
    return h(
      "section.wait",
      {},
      h(
        "p",
        {},
        h("b.waiting", {}, "Looking for a player"),
        ` ${titleOf(place)} · ${clock((Date.now() - since) / TICK_MS)}`,
      ),
      h(
        "div.row",
        {},
        button("Play a bot meanwhile", () => create({ game, mode, bot: "normal" }), {
          "data-key": "b",
        }),
        hasProgram && button("Meet a program", () => enterQueue({ game, mode, programs: true })),
        button("Stop", leaveQueue, { "data-key": "s" }),
      ),
    );
  }
  if (!entered || route()[0] === "enter") return;
  return h(
    "section.wait",
    {},
    h("p", {}, h("b", {}, h("bdi", {}, entered.name)), ` ${progressOf(entered)}`),
    linkButton("Standings", ["enter", entered.id]),
  );
}

/** @param {Child} notices All that is outside an open dialog is out of reach, so they go inside. */
function dialog(notices) {
  if (!state.dialog) return notices;
  const { title, view } = state.dialog;
  /** @param {HTMLDialogElement} element */
  const ref = (element) => element.open || element.showModal();
  /** A click beside it lands on the dialog itself, and one inside on its contents. @param {Event} event */
  const onclick = ({ target, currentTarget }) => target === currentTarget && closeDialog();
  const oncancel = () => {
    closeDialog();
    redraw();
  };
  const close = signButton("close", "Close", { onclick: closeDialog });
  // The focus goes to the title, so that a key meant for the match presses no button.
  const top = h(
    "div.heading",
    {},
    h("h2", { id: "asked", tabindex: -1 }, h("bdi", {}, title)),
    close,
  );
  return h(
    "dialog",
    { key: title, "aria-labelledby": "asked", ref, onclick, oncancel },
    h("div", {}, top, view()),
    notices,
  );
}

/** @param {boolean} showsWaits */
export function overlays(showsWaits) {
  const { connection, challenges, refusal, live, notices } = state;
  // A match says so itself.
  const isLost = connection === "lost" && !(live && !live.outcome);
  const lines = notices
    .filter((it) => performance.now() < it.until)
    .map(({ text, isWarning }) => h("p.notice", { key: text, class: isWarning && "bad" }, text));
  const lost = isLost && h("p.notice", {}, "Reconnecting… ", refusal.message);
  const offer = challenges.slice(0, 1).map(challengeCard);
  return [
    showsWaits && waits(),
    dialog(h("div.notices", {}, offer, h("div", { role: "status" }, lost, lines))),
  ];
}
