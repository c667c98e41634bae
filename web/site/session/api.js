// What a page asks of the HTTP API. An answer is kept while its page is open, and asked for again as it
// ages.

/** @import { PlayerPage } from "../../types/protocol" */
import { redraw } from "../base/dom.js";
import { get } from "../base/site.js";
import { onNavigation } from "./navigation.js";

const FRESH_MS = 30000;
const RETRY_MS = 3000;

/** @type {Map<string, { data?: any, problem?: string, at: number, until: number }>} */
const answers = new Map();
export const forgetAnswers = () => answers.clear();
onNavigation(forgetAnswers);

/**
 * @template T
 * @param {string} path Under `api/v1/`.
 * @returns {{ data?: T, problem?: string, at: number }} With when it came.
 */
export function fetched(path) {
  const answer = answers.get(path) ?? { at: 0, until: 0 };
  answers.set(path, answer);
  if (performance.now() > answer.until) {
    answer.until = Infinity;
    get(`api/v1/${path}`)
      .then((it) => it.json())
      .then(
        (data) =>
          Object.assign(answer, {
            data,
            problem: "",
            at: performance.now(),
            until: performance.now() + FRESH_MS,
          }),
        ({ message }) =>
          Object.assign(answer, { problem: message, until: performance.now() + RETRY_MS }),
      )
      .then(redraw);
  }
  return answer;
}

/**
 * @param {string} name
 * @returns {{ data?: PlayerPage, problem?: string }}
 */
export const playerPage = (name) => fetched(`players/${encodeURIComponent(name)}`);
