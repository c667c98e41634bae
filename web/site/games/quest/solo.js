// The quest: its map, its duels and its offers, whichever the run has come to.

/** @import { Command, Event } from "../../../types/quest/solo" */
/** @import { Sound } from "../../base/sound.js" */
/** @import { Game } from "../../match/scene.js" */
/** @import { Run, Scene } from "./run.js" */
import { h } from "../../base/dom.js";
import { icon } from "../../draw/sprites.js";
import { deck, duelists, nameOf, played } from "../arena/duel.js";
import { at } from "../arena/figure.js";
import { closeCamera, history, loadSheets, reading, sheetPlate } from "../arena/sheet.js";
import { yardSounds } from "../arena/yard.js";
import { epilogue } from "./epilogue.js";
import { mapCamera, paintMap, stepsTaken, wayNear } from "./map.js";
import { browse, offerDeck, pick, wayDeck } from "./offers.js";
import { paintMeeting } from "./room.js";
import { isOnMap, newsOf, runOf } from "./run.js";

await loadSheets("sheet", "quest");

/** @type {Partial<Record<Event["kind"], Sound>>} */
const SOUNDS = {
  descended: "call",
  stumbled: "hit",
  began: "growl",
  rose: "power",
  won: "coin",
  took: "turn",
  lost: "loss",
};

/** @param {Run} run */
const isDuel = ({ status }) => status.phase === "battle" || status.phase === "reveal";

/** @param {Run} run */
const isWild = ({ status }) => status.phase === "battle" && status.wild;

/** @param {Run} run */
function hud(run) {
  const { floor, light, coins, score } = run.status;
  const left = Math.max(0, light - Math.floor(stepsTaken(run)));
  /** @type {[string, string, number][]} */
  const figures = [
    ["stairs", "floor", floor],
    ["icon.light", "light", left],
    ["icon.coin", "coins", coins],
    ["icon.star", "score", score],
  ];
  const each = figures.map(([picture, name, value]) =>
    h(
      "p.figure",
      { class: name === "light" && left === 0 && "lost" },
      icon(picture),
      name === "floor" && h("small", {}, "floor "),
      h("b", {}, value),
      name !== "floor" && h("small", {}, " ", name),
    ),
  );
  const plates = h("div.plates", {}, sheetPlate(run, 0), sheetPlate(run, 1));
  return h("div.run", { class: at(run, 1) && "duel" }, plates, h("div.figures", {}, each));
}

/** @param {Run} run */
function news(run) {
  const { opening, status } = run;
  // A new floor comes as a snapshot, which has its transcript but no events.
  const isArrival = isOnMap(run) && opening.tick === status.since;
  const lines = isArrival && opening.line ? [{ kind: "", text: opening.line }] : newsOf(run);
  return lines.map(({ kind, text }) =>
    h("p.tidings", { key: text, class: (kind === "lost" || kind === "stumbled") && "bad" }, text),
  );
}

/** Whoever only watches has no cards, and is shown what the hero can choose from. @param {Run} run */
function onOffer({ status }) {
  const each = status.offers.map((it) => h("span", {}, icon(it.picture), it.title));
  return h("p.on-offer", {}, each);
}

/** What the foe gives away, with the moves that have followed the same sign in this duel. @param {Run} run */
function tellOf(run) {
  const { phase, tell, told = [], history } = run.status;
  if (!tell || phase !== "battle") return;
  const moves = told.map((move) =>
    h("span", { role: "img", "aria-label": nameOf(move) }, icon(`icon.${move}`)),
  );
  const props = { key: history.length, role: "status", class: isWild(run) && "wild" };
  return h(
    "p.tell",
    props,
    isWild(run) && icon("icon.dice"),
    tell,
    moves.length > 0 && h("small", {}, " Last led to ", moves),
  );
}

/** @param {Run} run */
function overlay(run) {
  const { phase, prompt } = run.status;
  const words = h("p.words", {}, phase === "offer" && h("b", {}, prompt.title), " ", prompt.text);
  // The news may lie over a way that is being weighed.
  const isWeighing = phase === "route" && run.memo.picked;
  const above = [
    phase !== "over" && !isWeighing && news(run),
    (isDuel(run) || phase === "offer") && words,
    tellOf(run),
    phase === "reveal" && played(run),
  ];
  return [
    h("div.above", {}, above),
    isDuel(run) && history(run, isWild(run)),
    phase === "offer" && run.seat === undefined && onOffer(run),
    reading(run),
  ];
}

/** @type {Game<Scene, Command>} */
export default {
  camera(scene, size) {
    const run = runOf(scene);
    if (isOnMap(run)) return mapCamera(run, size);
    const isBare = run.status.phase === "over" || (!isDuel(run) && run.seat !== undefined);
    const headroom = run.status.phase === "over" ? 0 : 64;
    return { ...closeCamera(size, headroom, isBare ? 16 : undefined), world: "room" };
  },
  paint(brush, scene) {
    const run = runOf(scene);
    (isOnMap(run) ? paintMap : paintMeeting)(brush, run);
  },
  hud: (scene) => hud(runOf(scene)),
  overlay: (scene) => overlay(runOf(scene)),
  controls(scene, hand) {
    const run = runOf(scene);
    return (isOnMap(run) ? wayDeck : run.status.phase === "offer" ? offerDeck : deck)(run, hand);
  },
  isMoving: ({ status }) => status.phase === "walk",
  press: (key, scene) => browse(key, runOf(scene)),
  tap: (cell, scene) => pick(runOf(scene), wayNear(runOf(scene), cell)),
  // Every other choice follows the player's own at once, and needs no bell.
  awaits: ({ status }) => status.phase === "battle" && status.choices[0].length > 0,
  sounds({ kind, health, coins }, scene) {
    if (kind === "revealed") return yardSounds(duelists(runOf(scene)));
    const sound =
      kind === "took" && health > 0 ? "heal" : kind === "took" && coins ? "coin" : SOUNDS[kind];
    return sound ? [[sound]] : [];
  },
  sumUp: ({ score }) => `${score} points`,
  epilogue: (seat, scene, counts) => epilogue(seat, runOf(scene), counts),
};
