// The feint duel between two champions, of which one may be a ghost.

/** @import { Command } from "../../../types/arena/champions" */
/** @import { Game } from "../../match/scene.js" */
/** @import { Scene } from "./feint.js" */
import { nameAt } from "../../match/scene.js";
import { played } from "./duel.js";
import feint, { hud } from "./feint.js";
import { closeCamera, history, loadSheets, reading, sheetPlate } from "./sheet.js";

await loadSheets("sheet");

/** @type {Game<Scene, Command>} */
export default {
  ...feint,
  camera: (_, size) => closeCamera(size, 50),
  // The transcript and the result tell of the players, so the plates say whose each champion is.
  hud: (scene) =>
    hud(scene, (_, seat, note) =>
      sheetPlate(scene, seat, note, ` (${nameAt(scene, seat) || "ghost"})`),
    ),
  overlay: (scene) => [
    scene.status.phase !== "battle" && played(scene),
    history(scene),
    reading(scene),
  ],
};
