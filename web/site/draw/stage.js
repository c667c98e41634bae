// A canvas that paints itself for as long as it is on the page, with a camera that glides.

/** @import { Camera, Point, Size } from "./brush.js" */
/** @import { Props } from "../base/dom.js" */
import { prefersStillness } from "../base/device.js";
import { h } from "../base/dom.js";
import { Brush } from "./brush.js";

/**
 * @typedef {object} Shot What to paint at this moment.
 * @property {(size: Size) => Camera} camera
 * @property {(brush: Brush) => void} paint
 * @property {boolean} isLively Otherwise it is painted only a few times a second, to spare a battery.
 * @property {boolean} [cuts] The camera does not glide.
 */

const GLIDE_MS = 260;
const CALM_MS = 120;
/** More of a screen's pixels than this, to one of the page's, cost time and show nothing more. */
const MOST_DENSITY = 2;

export class Stage {
  /** @type {Camera | undefined} */
  #camera;
  #size = { width: 0, height: 0 };
  #paintedAt = 0;
  #shot;

  /** @param {() => Shot} shot */
  constructor(shot) {
    this.#shot = shot;
  }

  /**
   * @param {string} label
   * @param {Props} props
   */
  view(label, props = {}) {
    /**
     * @param {HTMLCanvasElement} canvas
     * @param {boolean} isNew
     */
    const ref = (canvas, isNew) => isNew && this.#run(canvas);
    return h("canvas.stage", { role: "img", "aria-label": label, ref, ...props });
  }

  /**
   * The point of the world that a pointer is on.
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pointOf({ offsetX, offsetY }) {
    const { x, y, scale } = this.#camera ?? { x: 0, y: 0, scale: 1 };
    const { width, height } = this.#size;
    return { x: x + (offsetX - width / 2) / scale, y: y + (offsetY - height / 2) / scale };
  }

  /** @param {HTMLCanvasElement} canvas */
  #run(canvas) {
    // The first call decides. An opaque canvas is quicker to show.
    canvas.getContext("2d", { alpha: false });
    const brush = new Brush(canvas);
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const density = Math.min(devicePixelRatio, MOST_DENSITY);
      this.#size = contentRect;
      canvas.width = Math.round(contentRect.width * density);
      canvas.height = Math.round(contentRect.height * density);
      this.#camera = undefined;
      this.#paint(brush);
    });
    observer.observe(canvas);
    const frame = () => {
      if (!canvas.isConnected) return observer.disconnect();
      requestAnimationFrame(frame);
      this.#paint(brush);
    };
    requestAnimationFrame(frame);
  }

  /** @param {Brush} brush */
  #paint(brush) {
    const [shot, now, from] = [this.#shot(), performance.now(), this.#camera];
    const passed = now - this.#paintedAt;
    if (this.#size.width < 1 || this.#size.height < 1) return;
    if (from && !shot.isLively && passed < CALM_MS) return;
    const to = shot.camera(this.#size);
    const cuts = prefersStillness.matches || shot.cuts || from?.world !== to.world;
    const lag = cuts ? 0 : Math.exp(-passed / GLIDE_MS);
    const glide = (/** @type {"x" | "y" | "scale"} */ part) =>
      to[part] + ((from ?? to)[part] - to[part]) * lag;
    this.#camera = { ...to, x: glide("x"), y: glide("y"), scale: glide("scale") };
    this.#paintedAt = now;
    brush.aim(this.#camera, this.#size);
    shot.paint(brush);
  }
}
