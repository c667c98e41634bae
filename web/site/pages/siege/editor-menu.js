// Testing, naming, pasting and publishing the draft.

import { h, redraw, submitting } from "../../base/dom.js";
import { listen, send } from "../../session/connection.js";
import { create } from "../../session/places.js";
import { modeOf } from "../../session/state.js";
import { choicesOf } from "../choices.js";
import { button, closeDialog, copyText, field, sharing, showDialog } from "../parts.js";
import { draft, edit, replaceDraft } from "./draft.js";

const SIEGE = { game: "siege", mode: "campaign" };
/** A new draft's name. */
const UNNAMED = "My village";

/** @param {"hard"} [bot] With one, the player only watches. */
function test(bot) {
  const mode = modeOf(SIEGE);
  const options = {
    ...(mode && choicesOf(mode).options),
    village: draft.text,
    onlooker: Boolean(bot),
  };
  create({ ...SIEGE, options, bot });
}

/** @param {() => void} [then] */
function rename(then) {
  const onsubmit = submitting(({ title }) => {
    edit(({ plan }) => {
      // In a village's text, that would begin a comment.
      plan.name = title.replaceAll(/(^|\s)#(?=\s|$)/g, " ").trim() || plan.name;
    });
    closeDialog();
    then?.();
  });
  const input = {
    name: "title",
    value: draft.blueprint?.plan.name,
    required: true,
    maxlength: 24,
    autofocus: true,
  };
  showDialog("Name your village", () =>
    h("form.stack", { onsubmit }, field("Its name", input), h("button.primary", {}, "Name it")),
  );
}

/** @param {string} pasted */
function bringIn(pasted = "") {
  const onsubmit = submitting(({ village }) => {
    replaceDraft(village);
    closeDialog();
  });
  const text = h(
    "textarea",
    { name: "village", required: true, maxlength: 12288, rows: 6, spellcheck: "false" },
    pasted,
  );
  showDialog("Replace your draft?", () =>
    h(
      "form.stack",
      { onsubmit },
      h("p", {}, "The hall keeps one draft. To keep this one's text, copy it first."),
      h("label.field", {}, "A village's text", text),
      h("button.danger", {}, "Replace it"),
    ),
  );
}

function publish() {
  const offer = () => send({ type: "publish_village", village: draft.text });
  if (draft.blueprint?.plan.name === UNNAMED && !draft.fault) rename(offer);
  else offer();
}

/** What the menu offers, each with its key. @type {[string, () => void, string][]} */
export const COMMANDS = [
  ["Publish it", publish, "p"],
  ["Attack it yourself", () => test(), "t"],
  ["Watch the hard bot try", () => test("hard"), "b"],
  ["Name it", () => rename(), "n"],
  ["Copy its text", () => copyText(draft.text, "village's text"), "c"],
  ["Paste another's text", () => bringIn(), "v"],
];

export function showMenu() {
  const buttons = COMMANDS.map(([label, act, key]) => {
    const onclick = () => {
      closeDialog();
      act();
    };
    return button(label, onclick, { "data-key": key, class: key === "p" && "primary" });
  });
  showDialog("Your village", () => h("div.stack", {}, buttons));
}

listen("village_published", ({ url }) =>
  showDialog("Published", () =>
    h(
      "div.stack",
      {},
      h("p", {}, "Anyone can raid it now."),
      sharing(url, "Can you take my village?"),
    ),
  ),
);
addEventListener("paste", ({ target, clipboardData }) => {
  if (!document.querySelector(".editor") || (target instanceof Element && target.closest("dialog")))
    return;
  bringIn(clipboardData?.getData("text/plain"));
  redraw();
});
