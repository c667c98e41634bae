// The story of a run that is over.

/** @import { SeatOutcome } from "../../../types/protocol" */
/** @import { Run } from "./run.js" */
import { h } from "../../base/dom.js";
import { count } from "../../base/words.js";
import { at } from "../arena/figure.js";
import { boonButton } from "../arena/sheet.js";

/**
 * @param {SeatOutcome} seat
 * @param {Run} run
 * @param {boolean} counts
 */
export function epilogue({ score, details }, run, counts) {
  const { story = [] } = /** @type {Record<string, string[]>} */ (details);
  const lessons = [counts && details.news, details.lesson].filter(Boolean).map(String);
  const [[fate, ...deeds], hero] = [story, at(run, 0)];
  const ending = details.finished ? "comes home" : details.health ? "turns back" : "has fallen";
  const tally = `floor ${details.floor} · ${count(Number(details.wins), "duel")} won`;
  return [
    h(
      "div",
      { role: "alert" },
      h("h2", {}, h("bdi", {}, hero?.sheet?.name), ` ${ending}`),
      h("p", {}, fate),
    ),
    h(
      "div.epilogue",
      {},
      h("p.score", {}, h("b", {}, score), ` points · ${tally}`),
      boonButton(run, 0),
      deeds.length + lessons.length > 0 &&
        h(
          "div.log",
          { tabindex: 0 },
          lessons.map((words) => h("p.lesson", {}, words)),
          deeds.map((line) => h("p", {}, line)),
        ),
    ),
  ];
}
