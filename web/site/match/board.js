// A match on the page: its display, its field, and whatever is to go under that.

/** @import { Child } from "../base/dom.js" */
/** @import { Point } from "../draw/brush.js" */
/** @import { Match } from "./fold.js" */
/** @import { AnyGame, Stride } from "./scene.js" */
import { h, redraw } from "../base/dom.js";
import { play } from "../base/sound.js";
import { namesOf, TICK_RATE } from "../base/words.js";
import { CELL } from "../draw/brush.js";
import { loadArt } from "../draw/sprites.js";
import { Stage } from "../draw/stage.js";
import { sceneOf } from "./scene.js";

/** For how long after the last frame anything can still be moving. */
const LIVELY_MS = 3000;

export class Board {
  /** Nothing, until its script and its art have come. @type {AnyGame | undefined} */
  game;
  /** Why they have not. */
  failure = "";
  isSilent = false;
  /** @type {Record<string, any>} */
  memo = {};
  #stirredAt = performance.now();
  #stage = new Stage(() => {
    const [scene, game] = [{ ...this.scene(), own: this.#source.own?.() }, this.game];
    return {
      camera: (size) => game?.camera(scene, size) ?? { x: 0, y: 0, scale: 1 },
      paint: (brush) => game?.paint(brush, scene),
      isLively: performance.now() < this.#stirredAt + LIVELY_MS || this.isMoving,
    };
  });
  #source;

  /** @param {{ match(): Match, now(): number, own?(): Stride | undefined }} source */
  constructor(source) {
    this.#source = source;
    const { game, mode } = source.match();
    const path = [game, mode].map((name) => name.replace(/\W/g, "")).join("/");
    Promise.all([import(`../games/${path}.js`), loadArt(path.split("/")[0])])
      .then(
        ([script]) => {
          this.game = script.default;
        },
        () => {
          this.failure = `The game ${game}/${mode} could not be loaded.`;
        },
      )
      .then(redraw);
  }

  scene() {
    return sceneOf(this.#source.match(), this.#source.now(), this.memo);
  }

  get isMoving() {
    return Boolean(this.game?.isMoving?.(this.scene()));
  }

  /** Something has begun to move. */
  stir() {
    this.#stirredAt = performance.now();
  }

  /** Plays the sounds of the frame that has just been folded. */
  sound() {
    if (this.isSilent) return;
    const [scene, { tick }] = [this.scene(), this.#source.match()];
    for (const event of scene.events.filter((it) => it.tick === tick)) {
      for (const [sound, ticks = 0] of this.game?.sounds(event, scene) ?? [])
        play(sound, ticks / TICK_RATE);
    }
  }

  /**
   * @param {object} parts
   * @param {Child} [parts.over] Laid over the field.
   * @param {Child} [parts.under]
   * @param {(cell: Point) => void} [parts.tap]
   */
  view({ over, under, tap } = {}) {
    const [scene, { game }, { id, players }] = [this.scene(), this, this.#source.match()];
    if (!game) return h("div.board.empty", {}, h("p", {}, this.failure || "Loading…"));
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      const { x, y } = this.#stage.pointOf(event);
      tap?.({ x: Math.floor(x / CELL), y: Math.floor(y / CELL) });
    };
    const field = this.#stage.view(`The field: ${namesOf(players)}`, { onclick });
    const stir = () => this.stir();
    return h(
      "div.board",
      { key: id, onpointerdown: stir },
      h("div.hud", {}, game.hud(scene)),
      h("div.field", {}, field, game.overlay(scene), over),
      under,
    );
  }
}
