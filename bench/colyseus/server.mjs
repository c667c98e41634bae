// The Colyseus side of `versus`: a 20 Hz room with two characters and no persistence.
import { parseArgs } from "node:util";
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const TICK_MS = 50;
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const option = { type: "string" };
const { values: flags } = parseArgs({ options: { listen: option, frames: option, database: option } });
const framesPerTick = (Number(flags.frames) * TICK_MS) / 1000;
const ticks = { all: 0, onSchedule: 0 };

const Character = schema({ x: t.int16(), y: t.int16(), health: t.int16(), stamp: t.uint32() }, "Character");
const State = schema({ characters: t.map(Character), effects: t.uint8() }, "State");

class Duel extends Room {
  maxClients = 2;
  // The patch goes out at the end of each tick, which is quicker than on a timer of its own.
  patchRate = null;
  state = new State({ effects: 0 });
  waiting = new Map();
  owed = 0;

  onCreate() {
    this.onMessage("command", (client, command) => this.waiting.set(client.sessionId, command));
    this.setSimulationInterval((elapsed) => this.tick(elapsed), TICK_MS);
  }

  onJoin(client) {
    this.state.characters.set(client.sessionId, new Character({ x: 3, y: 6, health: 40, stamp: 0 }));
  }

  tick(elapsed) {
    ticks.all += 1;
    ticks.onSchedule += elapsed < 1.5 * TICK_MS;
    let changed = false;
    for (const [id, { direction, stamp }] of this.waiting) {
      // A command with no stamp stands for one that Tiltyard's rules give no frame of its own.
      if (!stamp) continue;
      const character = this.state.characters.get(id);
      character.x += STEPS[direction][0];
      character.y += STEPS[direction][1];
      character.stamp = stamp;
      changed = true;
    }
    this.waiting.clear();
    // Blows land and fires burn in a real duel. This makes up the same number of frames.
    this.owed += framesPerTick;
    if (!changed && this.owed >= 1) {
      this.state.effects = (this.state.effects + 1) % 256;
      changed = true;
    }
    this.owed -= changed;
    this.broadcastPatch();
  }
}

const transport = new WebSocketTransport();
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
console.log(`listening on ${host}:${transport.server.address().port}`);
