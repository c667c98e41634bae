// What the coach says over the field, in the lesson.

/** @import { Status } from "../../../types/tactical" */
import { h } from "../../base/dom.js";

/** A title, the task, and why it matters. */
const DRILLS = {
  walk: ["Walk", "Walk up to your foe.", "Hold a direction to keep walking."],
  strike: [
    "Strike",
    "Stand next to your foe, and Attack.",
    "A blow aims itself, but takes a moment.",
  ],
  dodge: [
    "Dodge",
    "Stand near. When crosses mark your ground, step off.",
    "Every attack marks what it will strike.",
  ],
  answer: [
    "Answer",
    "Dodge the swing, step back in, and Attack.",
    "After a miss, your foe cannot get away.",
  ],
  charge: ["Charge", "Let your foe back away, then Charge.", "That is how you catch a Wizard."],
  fight: [
    "Spar",
    "Now either can fall. Dodge, then answer.",
    "Keep to the middle: fire will close in.",
  ],
};

/** @param {NonNullable<Status["lesson"]>} lesson */
export function coach({ drill, done, needed }) {
  const [title, task, reason] = DRILLS[drill];
  const number = Object.keys(DRILLS).indexOf(drill) + 1;
  const tally = needed > 1 && ` ${"●".repeat(done)}${"○".repeat(needed - done)}`;
  return h(
    "div.coach",
    { key: drill, role: "status" },
    h("b", {}, `${number} of 6: ${title}`, tally),
    h("p", {}, task, " ", h("span.faint", {}, reason)),
    drill === "walk" && h("p.for-keys", {}, "Use the arrows, or W, A, S and D."),
  );
}
