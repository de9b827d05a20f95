// Plays OpenCode for one shell call, and prints what the plugin did with it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { adapter, command } = JSON.parse(readFileSync(0, "utf8"));
const cwd = process.cwd();
const outcome = { decision: "pass", reason: "", warning: "" };

const tui = {
  /** @param {{body: {message: string}}} toast */
  async showToast({ body }) {
    outcome.warning = body.message;
  },
};
const { default: plugin } = await import(pathToFileURL(adapter).href);
const hooks = await plugin.server({ directory: cwd, client: { tui } });

const args = { command };
try {
  await hooks["tool.execute.before"]({ tool: "bash", sessionID: "harness-probe", callID: "probe" }, { args });
  const asked = /^false && harness-ask-\S+ '(.*)'/.exec(args.command);
  if (asked) Object.assign(outcome, { decision: "ask", reason: asked[1] });
} catch (error) {
  Object.assign(outcome, { decision: "deny", reason: error instanceof Error ? error.message : String(error) });
}
console.log(JSON.stringify(outcome));
