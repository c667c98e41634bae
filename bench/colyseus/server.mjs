// The Colyseus side of `versus`. Each room streams a tape of Tiltyard's duels, and acknowledges
// commands. It has no rules, and stores nothing.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";

const TICK_MS = 50;
/** Rooms share this many timers, as Tiltyard's matches do, which is cheaper than one each. */
const LANES = 3;
const option = { type: "string" };
const { values: flags } = parseArgs({
  options: { listen: option, tape: option, database: option },
});

/**
 * @typedef {[group: string, key: string, fields: object | null]} Change
 * @type {{types: Record<string, Record<string, string>>, ticks: Change[][], firsts: number[], stride: number}}
 */
const tape = JSON.parse(readFileSync(flags.tape, "utf8"));
const ticks = { all: 0, onSchedule: 0 };
/** @type {Set<Duel>[]} */
const lanes = Array.from({ length: LANES }, () => new Set());
let roomCount = 0;

/**
 * @template From, To
 * @param {Record<string, From>} object
 * @param {(value: From, key: string) => To} change
 * @returns {Record<string, To>}
 */
function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, it]) => [key, change(it, key)]));
}

const records = mapValues(tape.types, (fields, group) =>
  schema(
    mapValues(fields, (type) => t[type]()),
    group,
  ),
);
const groups = mapValues(records, (record) => t.map(record));
const State = schema({ place: t.uint16(), ack0: t.uint8(), ack1: t.uint8(), ...groups }, "State");

class Duel extends Room {
  maxClients = 2;
  state = new State({ place: 0, ack0: 0, ack1: 0 });
  lane = lanes[roomCount % LANES];
  place = (roomCount++ * tape.stride) % tape.ticks.length;
  seqs = [0, 0];

  onCreate() {
    // A room that has neither a timestep nor a patch rate starts a timer at 60 Hz.
    this.setTimestep(() => {}, 2 ** 30);
    this.patchRate = null;
    const first = tape.firsts.findLast((place) => place <= this.place);
    for (const changes of tape.ticks.slice(first, this.place + 1)) this.apply(changes);
    this.onMessage("command", (client, { seq }) => {
      this.seqs[this.clients.indexOf(client)] = seq;
    });
    this.lane.add(this);
  }

  onDispose() {
    this.lane.delete(this);
  }

  tick() {
    this.place = (this.place + 1) % tape.ticks.length;
    const { state, seqs } = this;
    const changes = tape.ticks[this.place];
    if (changes.length > 0) {
      // An ack that rides in the patch costs no write of its own.
      state.place = this.place;
      state.ack0 = seqs[0] || state.ack0;
      state.ack1 = seqs[1] || state.ack1;
      this.apply(changes);
      this.broadcastPatch();
    } else {
      if (seqs[0]) this.acknowledge(0);
      if (seqs[1]) this.acknowledge(1);
    }
    seqs[0] = seqs[1] = 0;
  }

  /** @param {number} seat */
  acknowledge(seat) {
    const bytes = Uint8Array.of(this.place, this.place >> 8, this.seqs[seat]);
    this.clients[seat]?.sendBytes(0, bytes);
  }

  /** @param {Change[]} changes */
  apply(changes) {
    for (const [group, key, fields] of changes) {
      const map = this.state[group];
      const record = map.get(key);
      if (!fields) map.delete(key);
      else if (record) Object.assign(record, fields);
      else map.set(key, new records[group](fields));
    }
  }
}

/**
 * Each tick is due on a fixed grid, so the timer does not drift.
 * @param {Set<Duel>} rooms
 * @param {number} due
 */
function beat(rooms, due) {
  for (const room of rooms) room.tick();
  const late = performance.now() - due;
  ticks.all += rooms.size;
  if (late <= TICK_MS / 2) ticks.onSchedule += rooms.size;
  setTimeout(beat, Math.max(0, TICK_MS - late), rooms, due + TICK_MS);
}

const transport = process.versions.bun
  ? new (await import("@colyseus/bun-websockets")).BunWebSockets()
  : new (await import("@colyseus/ws-transport")).WebSocketTransport();
const server = new Server({
  transport,
  greet: false,
  express: (app) =>
    app.get("/metrics", (_, response) =>
      response.send(
        `tiltyard_tick_lateness_seconds_count ${ticks.all}\n` +
          `tiltyard_tick_lateness_seconds_bucket{le="0.025"} ${ticks.onSchedule}\n`,
      ),
    ),
});
server.define("duel", Duel);
const [host, port] = flags.listen.split(":");
await server.listen(Number(port), host);
const start = performance.now();
for (const [number, rooms] of lanes.entries()) beat(rooms, start + (number * TICK_MS) / LANES);
console.log(`listening on ${host}:${transport._server?.port ?? transport.server.address().port}`);
