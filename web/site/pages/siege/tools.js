// The editor's tools, the cell that they are on, and what a press there does.

/** @import { Plot } from "../../../types/protocol" */
/** @import { Point } from "../../draw/brush.js" */
import { Blueprint, line } from "../../games/siege/blueprint.js";
import { warn } from "../../session/state.js";
import { draft, edit } from "./draft.js";

/** Each with its label and its picture, in the order of their keys. */
export const TOOLS = {
  wall: ["Wall", "wall.2"],
  hut: ["Hut", "hut"],
  cannon: ["Cannon", "cannon"],
  wizard_tower: ["Tower", "wizard_tower"],
  move: ["Move", "icon.move"],
  level: ["Set level", "icon.level"],
  remove: ["Remove", "icon.remove"],
};

export const hand = {
  tool: /** @type {keyof typeof TOOLS} */ ("wall"),
  level: 1,
  cell: { x: 12, y: 4 },
  /** Where a line of wall begins, or what is being moved. @type {Point | undefined} */
  anchor: undefined,
};

/** Whether a building is in hand, and something stands on its cell. @param {Blueprint} blueprint */
export const isTaken = (blueprint) =>
  !/^(wall|move|level|remove)$/.test(hand.tool) && Boolean(blueprint.pieceAt(hand.cell));

/** What the next press does. @param {Blueprint} blueprint */
export function verb(blueprint) {
  if (isTaken(blueprint)) return "Pick a free cell";
  const verbs = {
    wall: hand.anchor ? "End the wall" : "Start a wall",
    move: hand.anchor ? "Put down" : "Pick up",
    level: `Set level ${hand.level}`,
    remove: "Remove",
  };
  return Reflect.get(verbs, hand.tool) ?? "Build";
}

/** @param {Blueprint} blueprint */
function apply(blueprint) {
  const { tool, level, cell, anchor = cell } = hand;
  if (tool === "move") return blueprint.shift(anchor, cell);
  if (tool === "level") return blueprint.setLevel(cell, level);
  if (tool === "remove") return blueprint.remove(cell);
  /** @param {Point} at @returns {Plot} */
  const plot = ({ x, y }) => ({ kind: tool, x, y, level });
  if (tool !== "wall") return blueprint.place(plot(cell));
  // A line passes over whatever is in its way.
  for (const at of line(anchor, cell)) blueprint.place(plot(at));
}

export function press() {
  const { tool, cell, anchor } = hand;
  if (!anchor && tool === "move" && !draft.blueprint?.pieceAt(cell))
    return warn("Nothing is there to move.");
  if (!anchor && (tool === "move" || tool === "wall")) {
    hand.anchor = cell;
    return;
  }
  const refusal = edit(apply);
  if (refusal) warn(refusal);
  else hand.anchor = undefined;
}

/**
 * The village as a press would leave it, where that helps to aim, and the cells to light.
 * @param {Blueprint} blueprint
 */
export function preview(blueprint) {
  const { tool, cell, anchor } = hand;
  const shown = new Blueprint(blueprint.plan, blueprint.designs);
  if (isTaken(blueprint)) return { shown, lit: [] };
  if (anchor) apply(shown);
  const piece = /^(move|level|remove)$/.test(tool) ? shown.pieceAt(cell) : { ...cell, kind: tool };
  return {
    shown,
    lit: tool === "wall" ? line(anchor ?? cell, cell) : shown.cellsOf(piece ?? cell),
  };
}
