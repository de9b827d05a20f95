// Simulates pi or oh-my-pi for one shell call, and prints what the extension did with it.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { adapter, command } = JSON.parse(readFileSync(0, "utf8"));
const cwd = process.cwd();
const outcome = { decision: "pass", reason: "", warning: "" };

/** The first handler of each event, which for a tool call is that of the guards. */
const handlers = new Map();
/** @type {(event: string, handler: Function) => unknown} */
const on = (event, handler) => handlers.has(event) || handlers.set(event, handler);
const { default: extension } = await import(pathToFileURL(adapter).href);
await extension({ on, registerCommand() {}, sendMessage() {} });

const ui = {
  /** @param {string} title */
  async select(title) {
    Object.assign(outcome, { decision: "ask", reason: title });
  },
  /** @param {string} text */
  notify(text) {
    outcome.warning = text;
  },
};
const ctx = { cwd, hasUI: true, mode: "tui", ui, sessionManager: { getSessionId: () => "harness-probe" } };
const call = { type: "tool_call", toolName: "bash", toolCallId: "probe", input: { command } };
const result = await handlers.get("tool_call")(call, ctx);
if (result?.block && outcome.decision === "pass") Object.assign(outcome, { decision: "deny", reason: result.reason });
console.log(JSON.stringify(outcome));
