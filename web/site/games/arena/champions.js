// The feint duel between two champions, of which one may be a ghost.

/** @import { Command } from "../../../types/arena/champions" */
/** @import { Game } from "../../match/scene.js" */
/** @import { Scene } from "./feint.js" */
import { h } from "../../base/dom.js";
import { nameAt } from "../../match/scene.js";
import { played } from "./duel.js";
import feint, { hud } from "./feint.js";
import { at } from "./figure.js";
import { closeCamera, history, loadSheets, reading, sheetPlate } from "./sheet.js";

await loadSheets("sheet");

/** @param {Scene} scene */
function habitOf(scene) {
  const habit = at(scene, 1)?.sheet?.habit;
  return habit && h("p.words", {}, habit);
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
