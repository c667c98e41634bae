// Reads from one of Chromium's traces how much script ran in each frame.

/** @typedef {{ name: string, pid: number, tid: number, ts: number, dur?: number }} TraceEvent */

export const CATEGORIES = [
  "devtools.timeline",
  "disabled-by-default-devtools.timeline.frame",
  "v8.execute",
];

/** The page renders in microtasks, and it is script that makes the garbage. */
const SCRIPT =
  /^(FunctionCall|FireAnimationFrame|TimerFire|EventDispatch|RunMicrotasks|M(in|aj)orGC)$/;

/**
 * The milliseconds of script from the start of each frame to the start of the next.
 * @param {TraceEvent[]} events
 */
export function scriptTimes(events) {
  const page = events.find((it) => it.name === "FireAnimationFrame");
  const own = events.filter((it) => it.pid === page?.pid && it.tid === page.tid);
  /** @type {number[]} */
  const times = [];
  // Events nest, and no moment may count twice.
  let countedTo = 0;
  for (const { name, ts, dur = 0 } of own.sort((one, other) => one.ts - other.ts)) {
    if (name === "BeginMainThreadFrame") times.push(0);
    if (!SCRIPT.test(name) || times.length === 0 || ts + dur <= countedTo) continue;
    times[times.length - 1] += (ts + dur - Math.max(ts, countedTo)) / 1000;
    countedTo = ts + dur;
  }
  return times.slice(0, -1);
}
