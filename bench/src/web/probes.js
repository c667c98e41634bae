// What the benchmark puts into a page before the client's own scripts. Each function is sent as its
// text, so it can use nothing else of this file.

/** @import { Snapshot } from "../../../web/types/protocol" */

/**
 * @typedef {{ name: string, start: number, end: number, bytes: number }} Span
 *
 * @typedef {object} Probe
 * @property {Promise<{ picture: number, waterfall: Span[] }>} arrival
 * @property {Promise<Snapshot>} snapshot The first.
 * @property {() => Promise<void>} rest Waits until the player's figure stands still.
 * @property {(way: number[]) => void} expect The next key or touch is to move the figure this way.
 * @property {Promise<number | null>} step How long that took to show, unless it never did.
 *
 * @typedef {typeof globalThis & { probe: Probe }} Probed
 */

/**
 * Gives a name as soon as the page asks for one.
 * @param {string} name
 */
export function signIn(name) {
  const observer = new MutationObserver(() => {
    const box = document.querySelector("#app input[name=name]");
    if (!(box instanceof HTMLInputElement)) return;
    observer.disconnect();
    performance.mark("the name is given");
    box.value = name;
    box.form?.requestSubmit();
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** Sets `probe`, which tells what is drawn on the field, and when. */
export function watchField() {
  const GIVE_UP_MS = 1000;
  const STILL_FRAMES = 3;
  /** The sprite over the player's figure, in the world's coordinates, which no camera changes. */
  let pointer = { x: NaN, y: NaN, stillFrames: 0 };
  let onPointer = () => {};
  /** @type {PromiseWithResolvers<void>} */
  const duelist = Promise.withResolvers();
  /** @type {PromiseWithResolvers<Snapshot>} */
  const snapshot = Promise.withResolvers();

  /** A task that is posted during a frame runs when that frame has been laid out and painted. */
  const endOfFrame = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(null);
    });

  const pen = CanvasRenderingContext2D.prototype;
  pen.drawImage = new Proxy(pen.drawImage, {
    apply(draw, context, values) {
      Reflect.apply(draw, context, values);
      // Buttons have the same sprites on canvases of their own.
      if (context.canvas.className !== "stage") return;
      const [{ title }, x, y] = values;
      if (title?.startsWith("fighter_")) duelist.resolve();
      if (title !== "pointer") return;
      const isStill = x === pointer.x && y === pointer.y;
      pointer = { x, y, stillFrames: isStill ? pointer.stillFrames + 1 : 0 };
      onPointer();
    },
  });

  globalThis.WebSocket = class extends WebSocket {
    /** @param {string | URL} url */
    constructor(url) {
      super(url);
      const start = performance.now();
      this.addEventListener("open", () => performance.measure("the socket opens", { start }));
      this.addEventListener("message", ({ data }) => {
        const [, type] = /^{"type":"(welcome|snapshot)"/.exec(data) ?? [];
        if (type) performance.mark(type, { detail: data.length });
        if (type === "snapshot") snapshot.resolve(JSON.parse(data));
      });
    }
  };

  /** @param {PerformanceEntry & Partial<PerformanceResourceTiming & PerformanceMark>} entry */
  const spanOf = ({ name, startTime, duration, responseEnd, transferSize, detail }) => ({
    name: name.replace(location.origin, ""),
    start: startTime,
    end: responseEnd ?? startTime + duration,
    bytes: transferSize ?? detail ?? 0,
  });

  /** @type {Probe} */
  const probe = {
    arrival: duelist.promise.then(endOfFrame).then((picture) => {
      const kinds = /^(navigation|resource|mark|measure)$/;
      const entries = performance.getEntries().filter((it) => kinds.test(it.entryType));
      return { picture, waterfall: entries.map(spanOf) };
    }),
    snapshot: snapshot.promise,
    rest: () =>
      new Promise((resolve, reject) => {
        onPointer = () => pointer.stillFrames >= STILL_FRAMES && resolve();
        setTimeout(reject, 30 * GIVE_UP_MS, new Error("The player's figure is not at rest."));
      }),
    expect([dx, dy]) {
      const from = pointer;
      const listening = new AbortController();
      probe.step = new Promise((resolve) => {
        /** @param {Event} event */
        const start = ({ timeStamp }) => {
          listening.abort();
          onPointer = () => {
            if ((pointer.x - from.x) * dx + (pointer.y - from.y) * dy <= 0) return;
            onPointer = () => {};
            endOfFrame().then((end) => resolve(end - timeStamp));
          };
        };
        for (const type of ["keydown", "pointerdown"])
          addEventListener(type, start, { capture: true, signal: listening.signal });
        setTimeout(resolve, GIVE_UP_MS, null);
      });
    },
    step: Promise.resolve(null),
  };
  Object.assign(globalThis, { probe });
}
