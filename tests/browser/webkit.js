// WebKitGTK, by plain WebDriver and on a display of its own. It has only the commands that a duel needs.

/** @import { Visitor } from "./driver.js" */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 30000;
/** The name under which WebDriver gives an element's id. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** WebKitWebDriver cannot be given the port 0. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  server.close();
  return port;
}

/**
 * @template T
 * @param {() => Promise<T>} attempt
 */
async function eventually(attempt) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(50)) {
    try {
      return await attempt();
    } catch {}
  }
  return attempt();
}

/**
 * @param {string[]} problems
 * @returns {Promise<Visitor>}
 */
export async function visitor(problems) {
  const port = await freePort();
  // Its sandbox cannot start inside a container.
  const env = { ...process.env, WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1" };
  const program = ["-a", "-s", "-screen 0 1280x900x24", "WebKitWebDriver", `--port=${port}`];
  const { pid = 0 } = spawn("xvfb-run", program, { env, detached: true, stdio: "ignore" });
  process.on("exit", () => pid && process.kill(-pid));
  let base = `http://127.0.0.1:${port}/session`;

  /**
   * @param {string} path
   * @param {object} body
   */
  async function call(path, body = {}, method = "POST") {
    const { value } = await (
      await fetch(base + path, { method, body: JSON.stringify(body) })
    ).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  /** @param {string} script */
  const run = (script) => call("/execute/sync", { script, args: [] });
  /**
   * @param {string} script It gives an element.
   * @param {string} action
   * @param {object} [body]
   */
  const act = (script, action, body) =>
    eventually(async () => call(`/element/${(await run(script))[ELEMENT]}/${action}`, body));

  base += `/${(await eventually(() => call("", { capabilities: {} }))).sessionId}`;
  /** @type {Visitor["commands"]} */
  const commands = {
    async go(url) {
      await call("/url", { url });
      await run(
        "window.problems = []; onerror = onunhandledrejection = (it) => problems.push(String(it.reason ?? it))",
      );
    },
    async evaluate(script) {
      problems.push(...(await run("return problems.splice(0)")));
      return run(`return ${script}`);
    },
    fill: (label, text) =>
      act(
        `return [...document.querySelectorAll("label")].find((it) => it.innerText.trim() == "${label}").control`,
        "value",
        { text },
      ),
    use: (start) =>
      act(
        // A control that has just appeared lets a click pass.
        `const control = [...document.querySelectorAll("button:enabled, a")]
          .findLast((it) => /^(${start})/.test(it.ariaLabel ?? it.innerText));
        return control.getAnimations().length == 0 && control`,
        "click",
      ),
  };
  return { commands, close: () => call("", {}, "DELETE").finally(() => process.exit()) };
}
