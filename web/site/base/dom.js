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

/** @type {WeakMap<EventTarget, Described>} */
const described = new WeakMap();
/** Those that are no attributes. */
const OWN_PROPS = new Set(["key", "ref", "style", "class"]);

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
 * @param {Child} children
 */
export function render(parent, children) {
  const wanted = shown(children, []);
  /** @type {ChildNode[]} */
  const spare = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) spare.push(node);
  const nodes = wanted.map((child) => {
    const place = spare.findIndex((node) => isFor(node, child));
    return place < 0 ? create(child) : spare.splice(place, 1)[0];
  });
  for (const node of spare) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    const child = wanted[index];
    if (typeof child === "object") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
}

/**
 * Adds to a flat list all that is not empty.
 * @param {any} child
 * @param {(Described | string)[]} list
 */
function shown(child, list) {
  if (Array.isArray(child)) for (const each of child) shown(each, list);
  else if (typeof child === "number") list.push(`${child}`);
  else if (child && child !== true) list.push(child);
  return list;
}

/**
 * @param {Node} node
 * @param {Described | string} child
 */
function isFor(node, child) {
  if (typeof child === "string") return node instanceof Text;
  const old = described.get(node);
  return old !== undefined && old.selector === child.selector && old.props.key === child.props.key;
}

/** @param {Described | string} child */
function create(child) {
  if (typeof child === "string") return new Text();
  const [tag] = child.selector.split(".");
  if (tag !== "svg" && tag !== "path") return document.createElement(tag);
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/**
 * The one listener of every element, which calls its latest handler.
 * @param {Event} event
 */
function dispatch(event) {
  if (event.currentTarget) described.get(event.currentTarget)?.props[`on${event.type}`]?.(event);
}

/**
 * @param {HTMLElement} element
 * @param {Described} now
 */
function update(element, now) {
  const before = described.get(element);
  if (before === now) return;
  described.set(element, now);
  const [props, old] = [now.props, before?.props ?? {}];
  for (const name in old)
    if (!(name in props) && !OWN_PROPS.has(name)) element.removeAttribute(name);
  for (const name in props) {
    const value = props[name];
    if (value === old[name] || OWN_PROPS.has(name)) continue;
    if (name.startsWith("on")) {
      if (!old[name]) element.addEventListener(name.slice(2), dispatch);
    } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
      element.toggleAttribute(name, value);
    } else if (value == null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  if (!before || props.class !== old.class) {
    const classes = [...now.selector.split(".").slice(1), props.class || ""].join(" ").trim();
    if (before || classes) element.setAttribute("class", classes);
  }
  for (const name in props.style) {
    if (props.style[name] !== old.style?.[name]) element.style.setProperty(name, props.style[name]);
  }
  if (before?.children.length || now.children.length) render(element, now.children);
  props.ref?.(element, !before);
}

let drawPage = () => {};
let isDue = false;

/**
 * Keeps an element showing a view. Clocks need no `redraw`, since the page is also drawn every 200 ms.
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
  }, 90);
}

setInterval(() => document.hidden || redrawSoon(), 200);
for (const type of ["keydown", "pointerdown"]) addEventListener(type, redrawSoon);
for (const type of ["click", "submit", "change"]) addEventListener(type, redraw);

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
