import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkCompaction, checkStop, forModel, forward, sessionEnd, state } from "../internal/pifamily/extension.js";
import { offerGuardrailCommand, startSession, takeRequest, tell, watchTools } from "../internal/pifamily/extension.js";
/** @import { Host, ToolCall } from "../internal/pifamily/extension.js" */

/**
 * Reads the version in the package.json above a program's file, if that is pi's.
 * @param {string} program
 * @returns {string}
 */
function versionAbove(program) {
  for (let dir = dirname(program); dir !== dirname(dir); dir = dirname(dir)) {
    try {
      const { piConfig, version } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
      if (piConfig) return String(version);
    } catch {
      continue; // most folders have no such file
    }
  }
  return "";
}

/** Finds pi's version without importing its module: an import that fails would keep pi from starting. */
function findVersion() {
  try {
    return versionAbove(realpathSync(process.argv[1]));
  } catch {
    return versionAbove(process.execPath); // a compiled pi has no script on disk
  }
}

/**
 * pi runs the object that it handed out, and ignores any other.
 * @param {ToolCall} call
 * @param {Record<string, unknown>} input
 */
function rewriteInPlace(call, input) {
  for (const key of Object.keys(call.input)) delete call.input[key];
  Object.assign(call.input, input);
}

/** @param {Host} pi */
function watchSession(pi) {
  pi.on("session_start", async ({ type, reason }, ctx) => {
    state.version ||= findVersion();
    // pi also calls it a startup when --continue opens an old session.
    const hasHistory = ctx.sessionManager.getEntries().some((entry) => entry.type === "message");
    await startSession(pi, { type, reason: reason === "startup" && hasHistory ? "resume" : reason }, ctx);
  });

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    await forward("SessionEnd", sessionEnd(reason, ctx), ctx);
  });

  pi.on("session_before_compact", async ({ reason, customInstructions }, ctx) => {
    const { cancel } = await checkCompaction(reason === "manual" ? "manual" : "auto", customInstructions, ctx);
    return cancel ? { cancel } : undefined;
  });
}

/** @param {Host} pi */
function watchTurns(pi) {
  /** How often in a row Stop hooks have sent the model back. */
  let rounds = 0;

  pi.on("input", async ({ type, text, source, streamingBehavior }, ctx) => {
    if (source === "extension") return undefined; // not the user's words
    takeRequest(text);
    const { decision, reason, context } = await forward("UserPromptSubmit", { type, text }, ctx);
    if (decision === "deny") {
      tell(ctx, `The prompt was refused. ${reason}`, "warning");
      return { action: "handled" };
    }
    if (context) pi.sendMessage(forModel(context), { deliverAs: streamingBehavior });
    return undefined;
  });

  pi.on("agent_before_settle", async ({ type, outcome, entries, context }, ctx) => {
    if (outcome !== "completed") return undefined; // the user interrupted, or the model failed
    /** @type {{role: string}[]} */
    const messages = context.contextMessages;
    const lastReply = messages.filter(({ role }) => role === "assistant").at(-1);
    const stop = { type, stop_hook_active: rounds > 0, last_assistant_message: lastReply };
    const feedback = await checkStop(stop, rounds, ctx);
    if (feedback === undefined) return undefined;
    rounds++;
    return { entries: [...entries, { type: "custom_message", ...forModel(feedback) }], continue: true };
  });

  pi.on("agent_settled", () => {
    rounds = 0;
  });
}

/**
 * Only registers handlers, since a throw here would keep pi from starting.
 * @param {Host} pi
 */
export default function harnessGuards(pi) {
  watchTools(pi, rewriteInPlace);
  watchSession(pi);
  watchTurns(pi);
  offerGuardrailCommand(pi);
}
