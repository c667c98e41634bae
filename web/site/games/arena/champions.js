// The feint duel between two champions, of which one may be a ghost.

/** @import { Command } from "../../../types/arena/champions" */
/** @import { Game } from "../../match/scene.js" */
/** @import { Scene } from "./feint.js" */
import { played } from "./duel.js";
import feint, { hud } from "./feint.js";
import { closeCamera, history, loadSheets, reading, sheetPlate } from "./sheet.js";

await loadSheets();

/** @type {Game<Scene, Command>} */
export default {
  ...feint,
  camera: (_, size) => closeCamera(size, 50),
  hud: (scene) => hud(scene, sheetPlate),
  overlay: (scene) => [
    scene.status.phase !== "battle" && played(scene),
    history(scene),
    reading(scene),
  ],
};
