// Views describe elements with `h`, and `render` makes the page match. An element that is described
// again is kept, and with it the focus, a scroll position and whatever has been typed.

/**
 * @typedef {object} Described
 * @property {string} selector A tag and its fixed classes, such as `button.primary`.
 * @property {Props} props
 * @property {Child[]} children
 *
 * @typedef {Described | string | number | boolean | null | undefined | Children} Child
 * @typedef {{ [index: number]: Child, length: number, flat: Function }} Children
 *
 * Attributes, `on…` handlers and `style`. Another `key` makes another element, and `ref` is given
 * the element after each render.
 * @typedef {Record<string, any>} Props
 */

/** @type {WeakMap<Node, Described>} */
const described = new WeakMap();

/**
 * @param {string} selector
 * @param {Props} props
 * @param {Child[]} children
 * @returns {Described}
 */
export function h(selector, props = {}, ...children) {
  return { selector, props, children };
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  const all = /** @type {any[]} */ (children).flat(8);
  /** @type {(Described | string | number)[]} */
  const wanted = all.filter((it) => it === 0 || (it && it !== true));
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const name = node instanceof Text ? "" : identity(described.get(node) ?? h("?"));
    if (!spare.get(name)?.push(node)) spare.set(name, [node]);
  }
  const nodes = wanted.map((it) => spare.get(identity(it))?.shift() ?? create(it));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const [index, node] of nodes.entries()) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    const child = wanted[index];
    if (typeof child === "object") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== `${child}`) node.nodeValue = `${child}`;
  }
}

/** @param {Described | string | number} child */
function identity(child) {
  return typeof child === "object" ? `${child.selector} ${child.props.key}` : "";
}

/** @param {Described | string | number} child */
function create(child) {
  if (typeof child !== "object") return new Text();
  const [tag] = child.selector.split(".");
  if (tag !== "svg" && tag !== "path") return document.createElement(tag);
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/**
 * @param {HTMLElement} element
 * @param {Described} now
 */
function update(element, now) {
  const before = described.get(element);
  if (before === now) return;
  described.set(element, now);
  const { key, ref, style, class: more, ...props } = now.props;
  for (const name of Object.keys({ ...before?.props, ...props })) {
    const value = props[name];
    if (/^(key|ref|style|class)$/.test(name) || value === before?.props[name]) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value && quiet(value));
    else if (value == null || (value === false && !name.startsWith("aria-")))
      element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  if (!before || more !== before.props.class) {
    const classes = [...now.selector.split(".").slice(1), more || ""].join(" ").trim();
    if (before || classes) element.setAttribute("class", classes);
  }
  for (const name in style) {
    if (style[name] !== before?.props.style?.[name]) element.style.setProperty(name, style[name]);
  }
  if (before?.children.length || now.children.length) render(element, now.children);
  ref?.(element, !before);
}

/**
 * A handler that returned false would cancel its event.
 * @param {(event: Event) => unknown} handler
 */
const quiet = (handler) => (/** @type {Event} */ event) => void handler(event);

let drawPage = () => {};
let isDue = false;

/**
 * Keeps an element showing a view. Clocks need no `redraw`, since it is also drawn by the time.
 * @param {Element} element
 * @param {() => Child} view
 */
export function mount(element, view) {
  drawPage = () => render(element, view());
  drawPage();
}

/** Draws the page once, after all that is being done now. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    drawPage();
  });
}

let isDueSoon = false;

/** For the many small changes of a match, which the field shows by itself. */
export function redrawSoon() {
  if (isDueSoon) return;
  isDueSoon = true;
  setTimeout(() => {
    isDueSoon = false;
    redraw();
  }, 70);
}

setInterval(() => document.hidden || redrawSoon(), 200);
for (const type of ["click", "submit", "change", "keydown", "pointerdown"])
  addEventListener(type, redraw);

/**
 * Hands a form's fields to `use`, in place of sending it.
 * @param {(fields: Record<string, string>, form: HTMLFormElement) => void} use
 */
export function submitting(use) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const fields = Object.fromEntries(new FormData(form, event.submitter));
    use(/** @type {Record<string, string>} */ (fields), form);
  };
}

/** The outlines of the buttons' signs, in a square of 24. */
const SIGNS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  sound: "M4 9v6h4l5 4V5L8 9zM16 9q3 3 0 6M19 6q5 6 0 12",
  silent: "M4 9v6h4l5 4V5L8 9zM17 9l5 6M22 9l-5 6",
  chat: "M4 5h16v11H10l-5 4v-4H4z",
  help: "M8 9a4 4 0 1 1 6 3.5q-2 1-2 3M12 19.5v.1",
  pause: "M8 5v14M16 5v14",
  play: "M7 5l12 7-12 7z",
  zoom: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  undo: "M9 5l-5 5 5 5M4 10h10a5 5 0 0 1 0 10h-2",
};

/**
 * A button that shows only a sign.
 * @param {keyof typeof SIGNS} sign
 * @param {string} label
 * @param {Props} props
 */
export function signButton(sign, label, props) {
  const outline = h(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: SIGNS[sign] }),
  );
  const named = { type: "button", "aria-label": label, title: label, ...props };
  return h("button.sign", named, outline);
}
