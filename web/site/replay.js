// A replay's page.

import { h, render } from "./base/dom.js";
import { get } from "./base/site.js";
import { Replay } from "./replay/replay.js";
import { showReplay } from "./replay/viewer.js";

const element = /** @type {HTMLElement} */ (document.getElementById("replay"));
const marks = [...element.querySelectorAll("span")].map((it) => ({
  tick: Number(it.dataset.tick),
  sign: it.textContent ?? "",
}));

try {
  const frames = await get(`api/v1/replays/${element.dataset.replay}/frames`);
  showReplay(element, new Replay(await frames.text()), { marks, isStored: true });
} catch (error) {
  render(
    element,
    h("p.note", { role: "alert" }, `Cannot play it: ${Reflect.get(Object(error), "message")}`),
  );
}
