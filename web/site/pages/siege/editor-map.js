// The editor's map. A mouse builds where it clicks. A finger drags the map, and taps a cell for the
// button to act on, since a cell is smaller than it is.

/** @import { Point } from "../../draw/brush.js" */
import { isTap, isTouchScreen } from "../../base/device.js";
import { CELL, COLOURS, fit, lookAt } from "../../draw/brush.js";
import { Stage } from "../../draw/stage.js";
import { paintPlan, sizeOf } from "../../games/siege/village.js";
import { isSameCell, middle } from "../../match/scene.js";
import { draft } from "./draft.js";
import { hand, press, preview } from "./tools.js";

/** A touch screen shows the map no smaller than this, unless it is asked for the whole. */
const NEAR = 1.6;
const MARGIN = 12;
/** A finger that moves less than this, in the page's pixels, has tapped. */
const SLIP = 8;

export const sight = { middle: middle({ x: 18, y: 9 }), scale: 1, showsAll: false, dragged: 0 };
/** @type {{ key: string, of?: object } & Partial<ReturnType<typeof preview>>} */
let previewed = { key: "" };

export const stage = new Stage(() => {
  const { blueprint } = draft;
  const key = JSON.stringify(hand);
  if (blueprint && (previewed.key !== key || previewed.of !== blueprint))
    previewed = { key, of: blueprint, ...preview(blueprint) };
  const { shown, lit = [] } = previewed;
  const world = shown ? sizeOf(shown.plan) : { width: 1, height: 1 };
  return {
    camera(size) {
      const whole = fit(world, size, MARGIN);
      const camera = lookAt(
        sight.middle,
        sight.showsAll || !isTouchScreen.matches ? whole : Math.max(whole, NEAR),
        world,
        size,
        MARGIN,
      );
      Object.assign(sight, { middle: camera, scale: camera.scale });
      return camera;
    },
    paint(brush) {
      if (shown) paintPlan(brush, shown.plan, shown.designs);
      for (let x = 0; x <= world.width; x += CELL) brush.box("#0002", x, 0, 0.5, world.height);
      for (let y = 0; y <= world.height; y += CELL) brush.box("#0002", 0, y, world.width, 0.5);
      for (const { x, y } of lit) brush.box("#fff5", x * CELL, y * CELL, CELL, CELL);
      Object.assign(brush.pen, { strokeStyle: COLOURS.gold, lineWidth: 1.5 });
      brush.pen.strokeRect(hand.cell.x * CELL, hand.cell.y * CELL, CELL, CELL);
    },
    isLively: true,
    cuts: sight.dragged > SLIP,
  };
});

/** @param {Point} cell */
export function aim(cell) {
  if (!draft.blueprint?.contains(cell)) return false;
  hand.cell = cell;
  return true;
}

/** @param {MouseEvent} event */
function cellOf(event) {
  const { x, y } = stage.pointOf(event);
  return { x: Math.floor(x / CELL), y: Math.floor(y / CELL) };
}

/** Where the pointer last was, while it is down. */
let last = { x: 0, y: 0 };

export const pointing = {
  /** @param {PointerEvent} event */
  onpointerdown({ clientX: x, clientY: y }) {
    [last, sight.dragged] = [{ x, y }, 0];
  },
  /** @param {PointerEvent} event */
  onpointermove(event) {
    if (event.buttons === 0) return void aim(cellOf(event));
    const [dx, dy] = [event.clientX - last.x, event.clientY - last.y];
    last = { x: event.clientX, y: event.clientY };
    sight.dragged += Math.hypot(dx, dy);
    sight.middle = { x: sight.middle.x - dx / sight.scale, y: sight.middle.y - dy / sight.scale };
  },
  /** A second tap on the same cell is a press too, since any edit can be undone. @param {MouseEvent} event */
  onclick(event) {
    const [cell, wasOn, isDrag] = [cellOf(event), hand.cell, sight.dragged > SLIP];
    sight.dragged = 0;
    if (!isDrag && aim(cell) && (!isTap(event) || isSameCell(cell, wasOn))) press();
  },
};
