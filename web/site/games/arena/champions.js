// The feint duel between two champions, of which one may be a ghost.

/** @import { Command } from "../../../types/arena/champions" */
/** @import { Game } from "../../match/scene.js" */
/** @import { Scene } from "./feint.js" */
import { h, redraw } from "../../base/dom.js";
import { get } from "../../base/site.js";
import { nameAt } from "../../match/scene.js";
import { at, played } from "./duel.js";
import feint, { hud } from "./feint.js";
import { closeCamera, history, loadSheets, reading, sheetPlate } from "./sheet.js";

await loadSheets("sheet");

/**
 * No frame has a ghost's habit, so it comes from the owner's profile. That has the habit of today, which
 * would be wrong for a replay.
 * @param {Scene} scene
 */
function habitOf(scene) {
  const [{ memo, seat }, sheet] = [scene, at(scene, 1)?.sheet];
  if (seat === undefined || !sheet?.ghost || !sheet.owner) return;
  memo.asked ??= get(`api/v1/players/${encodeURIComponent(sheet.owner)}`)
    .then((answer) => answer.json())
    .then(({ champion }) => Object.assign(memo, { habit: champion?.habit }))
    .then(redraw, () => {});
  return memo.habit && h("p.words", {}, memo.habit);
}

/** @type {Game<Scene, Command>} */
export default {
  ...feint,
  camera: (_, size) => closeCamera(size, 50),
  // The transcript and the result tell of the players, so the plates say whose each champion is.
  hud: (scene) =>
    hud(scene, (_, seat, note) =>
      sheetPlate(
        scene,
        seat,
        h("span.whose", {}, h("bdi", {}, nameAt(scene, seat) || "A ghost"), note),
      ),
    ),
  overlay: (scene) => [
    h(
      "div.above",
      {},
      scene.status.phase !== "over" && habitOf(scene),
      scene.status.phase === "reveal" && played(scene),
    ),
    history(scene),
    reading(scene),
  ],
};
