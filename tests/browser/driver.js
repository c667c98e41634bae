// One visitor's browser, for `tests/tests/e2e/browser.rs`. Each line in is a command's name and its
// arguments, as JSON. Each line out is its `value`, and the `problems` since the line before.

import { createInterface } from "node:readline";

/**
 * @typedef {object} Visitor
 * @property {Record<string, (...values: string[]) => Promise<unknown>>} commands
 * @property {() => Promise<unknown>} close
 */

const [, , device] = process.argv;
/** @type {string[]} */
const problems = [];
const { visitor } = await (device === "webkit" ? import("./webkit.js") : import("./playwright.js"));
const { commands, close } = await visitor(problems, device);

for await (const line of createInterface(process.stdin)) {
  const [name, ...values] = JSON.parse(line);
  const value = await commands[name](...values).catch((error) => void problems.push(`${error}`));
  console.log(JSON.stringify({ value, problems: problems.splice(0) }));
}
await close();
