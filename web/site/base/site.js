// Where this hall is, and what this browser keeps for it.

/**
 * @typedef {object} Identity
 * @property {string} id
 * @property {string} name
 * @property {string} token
 */

/** The folder of these files. */
export const assets = new URL("../", import.meta.url);
/** The home page, under any prefix that a proxy gives it. */
export const root = new URL("../../", assets);

/** @param {string} path */
export const link = (path) => new URL(path, root).href;

/** @type {Record<string, Promise<unknown>>} */
const styles = {};

/**
 * Loads a style sheet once, for styles that a first screen should not wait for.
 * @param {string} name
 */
export function loadStyles(name) {
  styles[name] ??= new Promise((onload, onerror) => {
    const sheet = {
      rel: "stylesheet",
      href: new URL(`styles/${name}.css`, assets),
      onload,
      onerror,
    };
    document.head.append(Object.assign(document.createElement("link"), sheet));
  });
  return styles[name];
}

/**
 * A value that the browser stores. Where it refuses to, the value lasts as long as the page.
 * @template T
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 * @param {T} usual
 */
export function stored(storage, name, usual) {
  const key = `tiltyard ${name} ${root.pathname}`;
  /** @type {T | undefined} */
  let unsaved;
  return {
    /** @returns {T} */
    get() {
      try {
        return unsaved ?? JSON.parse(window[storage].getItem(key) ?? "null") ?? usual;
      } catch {
        return usual;
      }
    },
    /** @param {T} value */
    set(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
        unsaved = undefined;
      } catch {
        unsaved = value;
      }
    },
  };
}

const MOST_NAMES = 16;
const all = stored("localStorage", "names", /** @type {Identity[]} */ ([]));
const own = stored("sessionStorage", "name", "");
/** A private hall's routes need them. @type {Promise<unknown> | undefined} */
let cookiesSet;

/** The names that this browser holds. Each tab stays with the one that it last used. */
export const names = {
  /** The one to use comes first. */
  list() {
    const isOwn = (/** @type {Identity} */ { id }) => Number(id === own.get());
    return [...all.get()].sort((one, other) => isOwn(other) - isOwn(one));
  },
  /** @param {Identity} identity */
  keep(identity) {
    all.set([identity, ...all.get().filter(({ id }) => id !== identity.id)].slice(0, MOST_NAMES));
    own.set(identity.id);
    const headers = { "Tiltyard-Token": identity.token, "Tiltyard-Home": root.href };
    // If it fails, the next welcome tries again.
    cookiesSet = fetch(link("play/names"), { method: "POST", headers }).catch(() => {});
  },
  /** @param {string} token */
  forget: (token) => all.set(all.get().filter((it) => it.token !== token)),
  /** Brings back those that only the server's cookies still know. */
  async restore() {
    if (all.get().length > 0) return;
    const kept = await get("play/names").then((answer) => answer.json(), String);
    if (Array.isArray(kept) && all.get().length === 0) all.set(kept);
  },
};

/**
 * Rejects with the server's own words.
 * @param {string} path
 */
export async function get(path) {
  await cookiesSet;
  const answer = await fetch(link(path)).catch(() => {
    throw new Error("The hall cannot be reached.");
  });
  if (answer.ok) return answer;
  const body = await answer.json().catch(() => {});
  throw new Error(body?.error?.message ?? `The hall answered with status ${answer.status}.`);
}
