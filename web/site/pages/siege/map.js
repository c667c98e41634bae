// The nine villages, with the player's stars and best time at each. They open in order.

/** @import { GameMode } from "../../../types/protocol" */
/** @import { Page } from "../parts.js" */
import { h } from "../../base/dom.js";
import { clock, TICK_RATE } from "../../base/words.js";
import { icon, loadArt } from "../../draw/sprites.js";
import { stars } from "../../match/parts.js";
import { playerPage } from "../../session/api.js";
import { create } from "../../session/places.js";
import { modeOf, state } from "../../session/state.js";
import { army, choicesOf } from "../choices.js";
import { button, heading, pending, showDialog } from "../parts.js";

const SIEGE = { game: "siege", mode: "campaign" };
const EMBLEMS = [
  "hut",
  "cannon",
  "wall.2",
  "wizard_tower",
  "cannon.fire",
  "wall.powder",
  "tree",
  "wall.1",
  "town_hall",
];

await loadArt(SIEGE.game);

/**
 * @param {GameMode} siege
 * @param {number} level
 */
function ways(siege, level) {
  const [choices, split] = [choicesOf(siege), army()];
  const options = { ...choices.options, level };
  const together = { ...SIEGE, seats: 2, options: { ...options, split_army: split.value } };
  return h(
    "div.stack",
    {},
    h("p", {}, siege.levels[level - 1].hint),
    button("Play alone", () => create({ ...SIEGE, options }), {
      class: "primary",
      "data-key": "Enter",
    }),
    h(
      "div.row",
      {},
      button("Invite a friend", () => create(together), { "data-key": "i" }),
      button("Beside the bot", () => create({ ...together, bot: "normal" }), { "data-key": "b" }),
    ),
    choices.view(),
    split.view(),
  );
}

/** @type {Page} */
export default {
  view() {
    const answer = playerPage(state.player?.name ?? "");
    const [siege, conquests] = [modeOf(SIEGE), answer.data?.conquests ?? []];
    if (!siege || !answer.data) return [heading("The nine villages"), pending(answer)];
    const best = (/** @type {number} */ level) =>
      conquests.find((it) => it.level === level) ?? { stars: 0, seconds: null };
    const cards = siege.levels.map(({ name }, place) => {
      const [level, { stars: won, seconds }] = [place + 1, best(place + 1)];
      const isOpen = place === 0 || best(place).stars >= 3 || won > 0;
      const words = [
        icon(EMBLEMS[place] ?? "hut"),
        h("b", {}, name),
        isOpen ? stars(won) : h("small", {}, "Closed"),
        seconds && h("small", {}, `Best ${clock(seconds * TICK_RATE)}`),
      ];
      const props = { disabled: !isOpen, class: isOpen && won < 3 && "primary", "data-key": level };
      return button(words, () => showDialog(name, () => ways(siege, level)), props);
    });
    return h(
      "div.stack.narrow",
      {},
      heading("The nine villages"),
      h("p.faint", {}, "Raze a village to open the next."),
      h("div.levels", {}, cards),
    );
  },
};
