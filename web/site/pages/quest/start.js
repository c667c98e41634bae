// The quest's first page: who the hero is to be.

/** @import { Page } from "../parts.js" */
import { h, submitting } from "../../base/dom.js";
import { spoken, timePlayed } from "../../base/words.js";
import { COLOUR_NAMES, seatColour } from "../../draw/sprites.js";
import { create } from "../../session/places.js";
import { modeOf, state } from "../../session/state.js";
import { choicesOf, hero } from "../choices.js";
import { modePage } from "../mode.js";
import { field, linkButton, options } from "../parts.js";
import { portrait } from "./champion.js";

const QUEST = { game: "quest", mode: "solo" };
/** What a hero of each class sets out with. */
const GEAR = {
  fighter: { weapon: "sword", armor: "leather" },
  wizard: { weapon: "staff", armor: "none" },
};

/** @type {Page} */
export default {
  open() {
    // So that the champions of a hall are not all blue.
    const colours = COLOUR_NAMES[Math.floor(Math.random() * COLOUR_NAMES.length)];
    hero.set({ colours, ...hero.get() });
  },
  view() {
    const about = modeOf(QUEST);
    if (!about) return;
    const [choices, { name, colours = "blue" }] = [choicesOf(about), hero.get()];
    const kind = choices.options.class === "wizard" ? "wizard" : "fighter";
    const saved = state.parked.find((it) => it.game === QUEST.game && !it.slot);
    /** @param {{ currentTarget: HTMLInputElement }} event */
    const oninput = ({ currentTarget }) =>
      hero.set({ colours, name: currentTarget.value.trim() || undefined });
    /** @type {[string, import("../../base/dom.js").Child][]} */
    const swatches = COLOUR_NAMES.map((it, seat) => [
      it,
      h("span.swatch", {
        role: "img",
        "aria-label": spoken(it),
        style: { background: seatColour(seat) },
      }),
    ]);
    const begin = submitting(() => create({ ...QUEST, options: choicesOf(about).options }));
    const first = { class: "primary large", "data-key": "Enter" };
    return modePage(about, portrait({ class: kind, colours, ...GEAR[kind] }), [
      saved &&
        linkButton(
          ["Continue your run", h("small", {}, " ", timePlayed(saved.tick))],
          ["match", saved.match],
          first,
        ),
      h(
        "form.stack.setting-out",
        { onsubmit: begin },
        choices.view(),
        options("Colours", swatches, colours, (it) => hero.set({ name, colours: it })),
        field("Your hero's name", {
          value: name,
          oninput,
          maxlength: 24,
          placeholder: "Leave it to the dice",
          autocomplete: "off",
          spellcheck: "false",
        }),
        h("button", saved ? {} : first, saved ? "Begin a new quest" : "Begin the quest"),
      ),
      linkButton("Champions and ghosts", ["ghosts"], { "data-key": "g" }),
    ]);
  },
};
