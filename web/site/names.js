// The names that this browser holds at one hall. Each tab stays with the one that it last used.

/** @import { Identity, Keep } from "./wire.js" */
import { stored } from "./storage.js";

const MOST = 16;
/** The longest that a browser allows. */
const COOKIE_SECONDS = 400 * 86400;

/** @param {URL} root */
export function names(root) {
  const all = stored("localStorage", `tiltyard names ${root.pathname}`);
  const own = stored("sessionStorage", `tiltyard name ${root.pathname}`);
  /** The one to use comes first. */
  function list() {
    const kept = /** @type {Identity[]} */ (all.get() ?? []);
    const isOwn = (/** @type {Identity} */ { id }) => Number(id === own.get());
    return [...kept].sort((one, other) => isOwn(other) - isOwn(one));
  }
  return {
    list,
    /** @param {Keep} keep */
    keep({ identity, cookie }) {
      all.set([identity, ...list().filter(({ id }) => id !== identity.id)].slice(0, MOST));
      own.set(identity.id);
      if (!cookie) return;
      const secure = root.protocol === "https:" ? "; Secure" : "";
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs HTTPS
      document.cookie = `${cookie}; Path=${root.pathname}; Max-Age=${COOKIE_SECONDS}; SameSite=Lax${secure}`;
    },
    /** @param {string} player */
    forget: (player) => all.set(list().filter(({ id }) => id !== player)),
  };
}
