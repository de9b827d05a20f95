// Simulates OpenCode for one shell call, and prints what the plugin did with it.
// The call goes through the entry points of both versions, which must agree.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** @typedef {{decision: string, reason: string}} Verdict */

const { adapter, command } = JSON.parse(readFileSync(0, "utf8"));
const { default: plugin } = await import(pathToFileURL(adapter).href);
const directory = process.cwd();
const sessionID = "harness-probe";
const PASS = { decision: "pass", reason: "" };
let warning = "";

/** @returns {Promise<Verdict>} */
async function version1() {
  const tui = {
    /** @param {{body: {message: string}}} toast */
    async showToast({ body }) {
      warning = body.message;
    },
  };
  const hooks = await plugin.server({ directory, client: { tui } });
  const args = { command };
  try {
    await hooks["tool.execute.before"]({ tool: "bash", sessionID, callID: "probe" }, { args });
  } catch (error) {
    return refusal(error);
  }
  const asked = /^false && harness-ask-\S+ '(.*)'/.exec(args.command);
  return asked ? { decision: "ask", reason: asked[1] } : PASS;
}

/** @returns {Promise<Verdict>} */
async function version2() {
  /** @type {Record<string, (event: object) => Promise<void>>} */
  const hooks = {};
  /** @type {(name: string, handler: (event: object) => Promise<void>) => void} */
  const hook = (name, handler) => {
    hooks[name] = handler;
  };
  let question = "";
  await plugin.setup({
    app: { version: "2.0.0" },
    location: { directory },
    tool: { hook },
    shell: { hook },
    command: { transform() {} },
    event: { subscribe: () => [] },
    session: {
      hook,
      get: async () => ({}),
      /** @param {{description: string}} notice */
      async synthetic({ description }) {
        warning = description;
      },
    },
    permission: {
      hook,
      /** @param {{resources: string[]}} request */
      async assert({ resources }) {
        question = resources[0];
        throw Object.assign(new Error("declined"), { _tag: "Permission.DeclinedError" });
      },
    },
  });
  try {
    await hooks["execute.before"]({ tool: "shell", sessionID, messageID: "probe", id: "probe", input: { command } });
  } catch (error) {
    return question ? { decision: "ask", reason: question } : refusal(error);
  }
  return PASS;
}

/** @param {unknown} error */
function refusal(error) {
  return { decision: "deny", reason: error instanceof Error ? error.message : String(error) };
}

const first = await version1();
// The plugin of an earlier harness has no second entry point, which doctor reports where it matters.
const second = plugin.setup ? await version2() : first;
if (first.decision === second.decision) {
  console.log(JSON.stringify({ ...second, warning }));
} else {
  console.error(`OpenCode 1 would ${first.decision} the call, but OpenCode 2 would ${second.decision} it`);
  console.error(first.reason || second.reason);
  process.exitCode = 1;
}
