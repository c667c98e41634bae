// The types of what crosses the socket. `doors/src/browser/wire.rs` says what they mean.

/**
 * @typedef {{ key: string, name: string }} Button
 * @typedef {{ label: string, buttons: Button[] }} Control
 * @typedef {{ text: string, secret: boolean, limit: number }} Input
 * @typedef {{ tick: number, running: boolean, speed: string }} Playhead
 * @typedef {{ id: string }} Identity
 * @typedef {{ columns: number, rows: number }} Size
 * @typedef {[x: number, y: number, style: number, text: string, cells?: number]} Run
 *
 * @typedef {object} Frontage
 * @property {string} title
 * @property {number} bells
 * @property {string} place
 * @property {{ url: string, copy_key: string } | null} link
 * @property {Input | null} field
 * @property {boolean} steers
 * @property {Control[]} controls
 * @property {Playhead | null} playhead
 *
 * @typedef {object} Screen
 * @property {"screen"} type
 * @property {[columns: number, rows: number]} [size]
 * @property {Run[]} runs
 * @property {Frontage} [frontage]
 * @property {string[]} [say]
 *
 * @typedef {{ type: "keep", identity: Identity, cookie: string | null }} Keep
 * @typedef {{ type: "forget", player: string }} Forget
 * @typedef {{ type: "closed", why: "replaced" | "outdated" | "refused", text: string }} Closed
 * @typedef {Screen | Keep | Forget | Closed | { type: "pong" }} ToPage
 *
 * @typedef {object} Visitor
 * @property {string} version
 * @property {Identity[]} [identities]
 * @property {string} place
 * @property {boolean} [framed]
 * @property {string} home
 * @property {number} offset_minutes
 *
 * @typedef {({ type: "open" } & Visitor & Size)
 *   | ({ type: "size" } & Size)
 *   | { type: "press", key: string, typed?: string }
 *   | { type: "release", key: string }
 *   | { type: "paste", text: string }
 *   | { type: "click", x: number, y: number }
 *   | { type: "seek", tick: number, paused: boolean }
 *   | { type: "blur" | "ping" }} FromPage
 * @typedef {(message: FromPage) => void} Send
 */

export {};
