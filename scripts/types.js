// Writes the web client's types from a server's own schemas, so that a change of the protocol fails
// the type check. Its argument is the server's program.

import { mkdir, rm, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";
import { withServer } from "./server.js";

const OUT = new URL("../web/types/", import.meta.url);

/**
 * @param {string} name
 * @param {Record<string, object>} schemas Each becomes a type of that name.
 * @param {(key: string, value: any) => unknown} revise
 */
async function write(name, schemas, revise) {
  const properties = Object.keys(schemas).map((key) => [key, { $ref: `#/$defs/${key}` }]);
  const all = { type: "object", properties: Object.fromEntries(properties), $defs: schemas };
  const json = JSON.stringify(all).replaceAll("#/components/schemas/", "#/$defs/");
  const types = await compile(JSON.parse(json, revise), "All", { additionalProperties: false });
  await writeFile(new URL(`${name}.d.ts`, OUT), types);
}

/**
 * An object with no fields listed is one game's, and has any.
 * @param {string} _key
 * @param {any} schema
 */
function openEnded(_key, schema) {
  const isOpen = schema?.type === "object" && !schema.properties;
  return isOpen ? { ...schema, additionalProperties: true } : schema;
}

/**
 * A game's schema requires nothing that has a default. The server leaves out only what is 0, false,
 * null or empty, and `?` on every field would hide more faults than it showed.
 * @param {string} _key
 * @param {any} schema
 */
function filledIn(_key, schema) {
  return schema?.properties ? { ...schema, required: Object.keys(schema.properties) } : schema;
}

await withServer(process.argv[2], async (home) => {
  /** @param {string} path */
  const get = async (path) => (await fetch(`${home}/${path}`)).json();
  await rm(OUT, { recursive: true, force: true });
  await mkdir(OUT);
  await write("protocol", (await get("openapi.json")).components.schemas, openEnded);
  for (const { game, mode, schemas } of (await get("api/v1/games")).games) {
    const { command, entity, status, event } = schemas;
    const types = { Command: command, Entity: entity, Status: status, Event: event };
    await mkdir(new URL(game, OUT), { recursive: true });
    await write(`${game}/${mode}`, types, filledIn);
  }
});
