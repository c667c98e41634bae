// Plays a replay file from the visitor's own machine, in place of the page.

import { h, render } from "../base/dom.js";
import { story } from "../base/words.js";
import { Replay, textOf } from "./replay.js";
import { showReplay } from "./viewer.js";

/** @param {File} file */
export async function showFile(file) {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  try {
    const replay = new Replay(await textOf(file));
    const ref = (/** @type {Element} */ element) => showReplay(element, replay);
    const title = story(replay.match.players, replay.outcome);
    render(main, [h("h1", {}, title), h("p.faint", {}, file.name), h("div.theatre", { ref })]);
  } catch (error) {
    const cause =
      error instanceof TypeError ? "it is corrupt" : Reflect.get(Object(error), "message");
    const note = h("p.note", { role: "alert" }, `Cannot play ${file.name}: ${cause}.`);
    render(main, [h("h1", {}, "That file does not play"), note]);
  }
}
