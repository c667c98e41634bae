// A run at one moment, as the quest's views read it.

/** @import { Entity, Event, Status } from "../../../types/quest/solo" */
/** @import { Scene as SceneOf } from "../../match/scene.js" */

/** @typedef {Extract<Entity, { figure: string }>} Stop */
/** @typedef {Status["offers"][number]} Offer */
/** @typedef {SceneOf<Entity, Status, Event>} Scene */
/** @typedef {SceneOf<Exclude<Entity, Stop>, Status, Event> & { stops: Stop[] }} Run It is also a duel. */

/**
 * Sets the stops apart from the duelists, and puts back the lists that are left out when empty.
 * @param {Scene} scene
 * @returns {Run}
 */
export function runOf(scene) {
  const { offers = [], history = [], path = [] } = scene.status;
  return {
    ...scene,
    status: { ...scene.status, offers, history, path },
    entities: scene.entities.filter((it) => "seat" in it),
    stops: scene.entities.filter((it) => "figure" in it),
  };
}

/** @param {Run} run */
export const isOnMap = ({ status }) => status.phase === "route" || status.phase === "walk";

/** It tells apart two offers with one title. @param {Offer["command"]} command */
export const idOf = (command) => JSON.stringify(command);

/** The offer that the player has picked up, or is pointing at. @param {Run} run */
export const lookedAt = ({ status, memo }) =>
  status.offers.find((it) => idOf(it.command) === memo.looked);

/** What has just befallen the hero, other than in a duel. @param {Run} run */
export function newsOf({ events }) {
  const latest = events.filter((it) => it.tick === events.at(-1)?.tick);
  return latest.filter(({ kind, text }) => text && kind !== "began" && kind !== "revealed");
}
