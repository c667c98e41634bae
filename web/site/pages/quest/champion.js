// A champion, as the hall's pages show one.

/** @import { ChampionPage } from "../../../types/protocol" */
import { h } from "../../base/dom.js";
import { spoken } from "../../base/words.js";
import { coloursOf } from "../../draw/sprites.js";
import { Stage } from "../../draw/stage.js";
import { paintFigure } from "../../games/arena/figure.js";
import { loadSheets } from "../../games/arena/sheet.js";
import { paintRoom } from "../../games/quest/room.js";

await loadSheets("quest-pages");

/** @typedef {{ class: string, weapon: string, armor: string, colours: string, isGhost?: boolean }} Sitter */

/** A page has one portrait. @type {Sitter} */
let sitter;
const stage = new Stage(() => ({
  camera: ({ width, height }) => ({ x: 0, y: -16, scale: Math.max(height / 46, width / 240) }),
  paint(brush) {
    const { colours, isGhost } = sitter;
    paintRoom(brush, isGhost ? "crypt" : "cellars");
    paintFigure(brush, { x: 0, y: 0 }, sitter, {
      seat: coloursOf(colours),
      pose: "stand",
      flip: false,
      isGhost,
    });
  },
  isLively: false,
}));

/** @param {Sitter} who */
export function portrait(who) {
  sitter = who;
  return stage.view(`A ${who.class} in ${who.colours}`, { class: "portrait" });
}

/** @param {ChampionPage} champion */
export function description({ name, fate, habit, ...about }) {
  return [
    h("p", {}, h("b", {}, h("bdi", {}, name), ` the ${spoken(about.class)}. `), fate),
    h("p.note", {}, h("b", {}, "Its ghost: "), habit),
  ];
}
