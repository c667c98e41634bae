// One village, to look over before raiding it.

/** @import { Village } from "../../../types/protocol" */
/** @import { Page } from "../parts.js" */
import { h } from "../../base/dom.js";
import { count } from "../../base/words.js";
import { loadArt } from "../../draw/sprites.js";
import { villagePicture } from "../../games/siege/picture.js";
import { fetched } from "../../session/api.js";
import { create } from "../../session/places.js";
import { modeOf } from "../../session/state.js";
import { choicesOf } from "../choices.js";
import { button, heading, pending } from "../parts.js";
import { person } from "../people.js";

const RAID = { game: "siege", mode: "raid" };

await loadArt(RAID.game);

/** @type {Village} */
let shown;
const picture = villagePicture(() => shown);

/** @type {Page} */
export default {
  view(defender) {
    /** @type {{ data?: Village, problem?: string }} */
    const answer = fetched(`villages/${encodeURIComponent(defender)}`);
    const mode = modeOf(RAID);
    if (!answer.data || !mode) return [heading("A village"), pending(answer)];
    shown = answer.data;
    const [{ name, owner, raid_count, stars_lost }, choices] = [shown, choicesOf(mode)];
    const raid = () => create({ ...RAID, options: { ...choices.options, defender } });
    return [
      heading(h("bdi", {}, name)),
      picture(),
      h(
        "div.stack.narrow",
        {},
        h(
          "p",
          {},
          "By ",
          person(owner),
          ` · ${count(raid_count, "raid")}, ${count(stars_lost, "star")} lost`,
        ),
        button("Raid it", raid, { class: "primary large", "data-key": "Enter" }),
        choices.view(),
      ),
    ];
  },
};
