// Leaving or pausing a match, and the questions that come first.

/** @import { Live } from "../match/live.js" */
import { h } from "../base/dom.js";
import { send } from "../session/connection.js";
import { leaveScreen } from "../session/places.js";
import { modeOf, state } from "../session/state.js";
import { ask, button, closeDialog, showDialog } from "./parts.js";

const STAY = "Keep playing";
/** No answer lies near the steering keys, since `q` is easily hit on the way to `w`. */
const YES = { class: "danger", "data-key": "y" };

/** @param {Live} live */
export function askToLeave(live) {
  const [{ id: match, game, mode, players }, { info, board }] = [live.match, live];
  if (!live.isPlaying || state.connection !== "open") return leaveScreen();
  if (!info) {
    // The ways to leave depend on the match's terms, which come just after its first picture.
    live.onInfo = () => askToLeave(live);
    return;
  }
  const resign = (skipsResult = false) => live.resign(skipsResult);
  const title = "Leave the match?";
  if (board.game?.resultStands?.(board.scene())) {
    const others =
      players.filter((it) => !it.bot).length > 1 ? "The others play on." : "The bots stop here.";
    return ask(title, `Your result stands. ${others}`, [["Leave", resign, YES]], "Keep watching");
  }
  if (info.slot === "lesson")
    return ask(
      "Skip the lesson?",
      "You can take it again at any time.",
      [["Skip it", () => resign(true), YES]],
      STAY,
    );
  if (info.slot === "village")
    return ask(
      "End the test?",
      "Your draft stays as it is.",
      [["End it", () => resign(true), YES]],
      STAY,
    );
  if (mode === "raid" && !info.slot) {
    const isBegun = live.match.status.phase !== "choose" || live.seq > 0;
    const text = isBegun
      ? "That is a loss, with no stars."
      : "That costs you nothing, since you have chosen no hero yet.";
    return ask(
      "Leave the raid?",
      text,
      [[isBegun ? "Leave it" : "Call it off", () => resign(!isBegun), YES]],
      STAY,
    );
  }
  if (info.tournament) {
    const stepOut = () => {
      send({ type: "step_out" });
      resign();
    };
    return ask(
      title,
      "Play goes on while you decide.",
      [
        ["Resign, and wait for the next", resign, YES],
        ["Resign, and step out", stepOut, { "data-key": "o" }],
      ],
      STAY,
    );
  }
  if (!info.policy?.can_save) {
    const partner = modeOf(live.match)?.versus ? "" : " Your partner can play on without you.";
    const text = `It cannot be saved, and goes on while you decide.${partner}`;
    return ask(title, text, [["Resign", resign, YES]], STAY);
  }
  const replaces = state.parked.some(
    (it) => it.game === game && it.day === info.day && it.slot === info.slot,
  );
  const text = replaces
    ? "Saving replaces your earlier save of this game."
    : "You can save it, and continue it from the hall.";
  ask(
    title,
    info.day ? `${text} Resigning ends today's only try.` : text,
    [
      [
        "Save and leave",
        () => send({ type: "leave", match }),
        { class: "primary", "data-key": "Enter" },
      ],
      ["Resign", resign, YES],
    ],
    STAY,
  );
}

/** Any dialog pauses a match that can be paused. @param {Live} live */
export function pause({ info }) {
  const end = info?.policy?.can_save
    ? "it is saved for later"
    : "it is lost, since it cannot be saved";
  showDialog("Paused", () =>
    h(
      "div.stack",
      {},
      h("p", {}, `If it stays paused for 15 minutes, ${end}.`),
      button("Play on", closeDialog, {
        class: "primary",
        "data-key": ". Enter Space",
        "data-hint": ".",
      }),
    ),
  );
}
