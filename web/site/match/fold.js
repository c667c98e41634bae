// What is known of a match, folded from its snapshot and frames. Live play and a replay both use it.

/** @import { Entity, Frame, SeatedPlayer, Snapshot } from "../../types/protocol" */

/**
 * @typedef {object} Change How an entity was before it last moved, and before its health last changed.
 * @property {{ x: number, y: number, tick: number }} [moved]
 * @property {{ health: number, tick: number }} [hurt]
 * @property {boolean} [wentLeft]
 *
 * @typedef {object} Match
 * @property {string} id
 * @property {string} game
 * @property {string} mode
 * @property {number | undefined} seat
 * @property {SeatedPlayer[]} players
 * @property {number} tick
 * @property {string[]} terrain
 * @property {Map<number, Entity>} byId
 * @property {Entity[]} entities It is a new list whenever any has changed.
 * @property {any} status
 * @property {Map<number, Change>} changes
 * @property {any[]} events The recent ones, each with its `tick`.
 * @property {{ tick: number, line?: string }} opening The snapshot's tick, and its transcript's last line.
 * @property {string[]} log The transcript's latest lines.
 * @property {number} logged How many lines have come before those.
 */

/** No effect lasts longer. */
const EVENT_TICKS = 80;
const LOG_LINES = 100;

/**
 * @param {Snapshot} snapshot
 * @returns {Match}
 */
export function ofSnapshot({ match, game, mode, seat, players, tick, log, view }) {
  return {
    ...{ id: match, game, mode, seat: seat ?? undefined, players, tick },
    terrain: view.terrain,
    entities: view.entities,
    byId: new Map(view.entities.map((entity) => [entity.id, entity])),
    status: view.status,
    changes: new Map(),
    events: [],
    opening: { tick, line: log.at(-1) },
    log: [...log],
    logged: 0,
  };
}

/**
 * @param {Match} match
 * @param {Frame} frame
 */
export function fold(match, { tick, changed = [], removed = [], status, events = [], revealed }) {
  match.tick = tick;
  for (const entity of changed) {
    noteChange(match, match.byId.get(entity.id), entity);
    match.byId.set(entity.id, entity);
  }
  for (const id of removed) {
    match.byId.delete(id);
    match.changes.delete(id);
  }
  if (changed.length + removed.length > 0) match.entities = [...match.byId.values()];
  match.status = status ?? match.status;
  if (revealed) {
    const rows = match.terrain.map((row) => [...row]);
    for (const { x, y, cell } of revealed) if (rows[y]?.[x]) rows[y][x] = cell;
    match.terrain = rows.map((row) => row.join(""));
  }
  while (match.events[0]?.tick < tick - EVENT_TICKS) match.events.shift();
  for (const event of events) {
    match.events.push({ ...event, tick });
    if (event.text) match.log.push(event.text);
  }
  match.logged += match.log.splice(0, match.log.length - LOG_LINES).length;
}

/**
 * @param {Match} match
 * @param {any} before
 * @param {any} after
 */
function noteChange({ changes, tick }, before, after) {
  if (!before) return;
  const change = changes.get(after.id) ?? {};
  if (before.x !== after.x) change.wentLeft = after.x < before.x;
  if (before.x !== after.x || before.y !== after.y)
    change.moved = { x: before.x, y: before.y, tick };
  if (before.health !== after.health) change.hurt = { health: before.health, tick };
  changes.set(after.id, change);
}
