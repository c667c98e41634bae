// A server of a script's own, on an empty database.

import { spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/**
 * @param {string} program
 * @param {(home: string) => Promise<void>} use It is given the server's URL.
 */
export async function withServer(program, use) {
  const folder = await mkdtemp(join(tmpdir(), "tiltyard-"));
  const flags = ["--listen", "127.0.0.1:0", "--database", join(folder, "hall.db")];
  const server = spawn(program, flags, { stdio: ["ignore", "pipe", "inherit"] });
  try {
    for await (const line of createInterface(server.stdout)) {
      const address = line.match(/127\.0\.0\.1:\d+/)?.[0];
      if (address) return await use(`http://${address}`);
    }
    throw new Error(`${program} did not start`);
  } finally {
    server.kill("SIGKILL");
    await rm(folder, { recursive: true });
  }
}
