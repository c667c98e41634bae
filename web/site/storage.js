// A value that the browser stores. Where it refuses to, the value lasts as long as the page.

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 */
export function stored(storage, key) {
  /** @type {unknown} */
  let unsaved = null;
  return {
    /** @returns {unknown} */
    get() {
      try {
        return unsaved ?? JSON.parse(window[storage].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {unknown} value */
    set(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
        unsaved = null;
      } catch {
        unsaved = value;
      }
    },
  };
}
