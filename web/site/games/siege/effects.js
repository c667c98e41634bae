// All that flies or bursts in a battle, from its recent events.

/** @import { Entity } from "../../../types/siege/campaign" */
/** @import { Brush, Point } from "../../draw/brush.js" */
/** @import { Scene } from "./survey.js" */
import { CELL, COLOURS, clamp } from "../../draw/brush.js";
import { between, middle } from "../../match/scene.js";
import { isBuilding, placeOf } from "./survey.js";
import { centreOf } from "./village.js";

/** @typedef {{ x: number, y: number, radius: number, round?: boolean }} Area */

/**
 * @param {Brush} brush
 * @param {Area} area
 * @param {string} colour
 * @param {string} [fill]
 */
export function outline({ pen }, { x, y, radius, round }, colour, fill) {
  const [at, reach] = [middle({ x, y }), (radius + 0.5) * CELL];
  pen.beginPath();
  if (round) pen.arc(at.x, at.y, Math.abs(reach), 0, 7);
  else pen.rect(at.x - reach, at.y - reach, 2 * reach, 2 * reach);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5, fillStyle: fill ?? "#0000" });
  pen.fill();
  pen.stroke();
}

/**
 * @param {Brush} brush
 * @param {string} sprite
 * @param {Point} from
 * @param {Point} to
 * @param {number} progress From 0 to 1. At any other it is not seen.
 * @param {number} size
 */
function fly(brush, sprite, from, to, progress, size = 1) {
  if (progress < 0 || progress >= 1) return;
  const { x, y } = between(from, to, progress);
  brush.sprite(sprite, x, y, { angle: Math.atan2(to.y - from.y, to.x - from.x), size });
}

/**
 * @param {Brush} brush
 * @param {Scene} scene
 * @param {Map<number, Entity>} byId
 */
export function paintEffects(brush, scene, byId) {
  for (const event of scene.events) {
    const age = scene.now - event.tick;
    if (age > 24) continue;
    if ("area" in event) {
      if (age > 10 && event.kind !== "loosed") continue;
      const by = byId.get(event.by);
      const to = middle(event.area);
      const from = by ? (isBuilding(by) ? centreOf(by) : placeOf(scene, by)) : to;
      const fade = Math.round(clamp(1 - age / 8) * 9);
      if (event.kind === "shot" && by?.kind === "cannon") {
        const { x, y } = between(from, to, age / 3);
        if (age < 3) brush.box("#1b1626", x - 2, y - 6, 4, 4);
        brush.burst("spark", 3, to, (age - 3) / 4, 0.7);
      } else if (event.kind === "shot") {
        if (age < 3) brush.line("#e09bff", 2.5 - age / 2, [{ x: from.x, y: from.y - 18 }, to]);
        if (age < 5) outline(brush, event.area, "#0000", `#c6f${Math.round(4 - age * 0.8)}`);
      } else if (event.kind === "explosion") {
        if (fade) outline(brush, event.area, `#f63${fade}`, `#f93${fade}`);
        brush.burst("burst", 4, to, age / 10, 2.4);
      } else if (event.kind === "loosed") {
        if (age < 20) outline(brush, event.area, COLOURS.gold, "#ffd75e22");
        fly(brush, "arrow", from, to, age / 20, 2.5);
      } else {
        if (fade) outline(brush, event.area, `#fff${fade}`, `#fd6${fade >> 1}`);
        if (by?.kind === "queen" && event.kind === "attack")
          fly(brush, "arrow", from, to, age / 3, 1.3);
        brush.burst(
          event.kind === "special" ? "burst" : "spark",
          event.kind === "special" ? 4 : 3,
          to,
          age / 7,
          1.3,
        );
      }
    } else if ("ids" in event && age < (event.kind === "healed" ? 10 : 6)) {
      for (const unit of event.ids.map((id) => byId.get(id))) {
        if (!unit || !brush.sees(unit)) continue;
        const target = byId.get(unit.target ?? -1);
        const from = placeOf(scene, unit);
        if (event.kind === "healed") brush.sprite("icon.heal", from.x, from.y - age, { size: 0.5 });
        else if (target && unit.kind.endsWith("archer"))
          fly(brush, "arrow", from, centreOf(target), age / 4, 0.8);
        else if (target && unit.air)
          brush.burst("burst", 4, between(from, centreOf(target), 0.6), age / 6, 0.45);
      }
    } else if ("entity" in event) {
      const { entity } = event;
      const { x, y } = centreOf(entity);
      if (event.kind === "destroyed")
        brush.burst("burst", 4, { x, y }, age / 10, (entity.w ?? 1) * 0.8);
      else if (entity.facing)
        brush.sprite(`${entity.kind}.fallen`, x, y + 6, {
          seat: entity.seat ?? 0,
          alpha: 4 - age / 6,
        });
      else brush.sprite("icon.skull", x, y + 4 - age / 3, { size: 0.6, alpha: 1.5 - age / 16 });
    }
  }
}
