import { gathered, hasHooks, paragraphs } from "../internal/bridge/bridge.js";
import { checkCompaction, checkStop, forModel, forward, sessionEnd, state } from "../internal/pifamily/extension.js";
import { offerGuardrailCommand, sessionOf, startSession, takeRequest } from "../internal/pifamily/extension.js";
import { tell, watchTools } from "../internal/pifamily/extension.js";
/** @import { Context, Host, SessionName } from "../internal/pifamily/extension.js" */

/** How often a subagent's result may be refused. oh-my-pi abandons the subagent at the sixth refusal. */
const MAX_SUBAGENT_ROUNDS = 5;

/** How often the extension was started: for the user's session, and then for each subagent. */
let loads = 0;
/** The user's session, from its start to its end. @type {SessionName | undefined} */
let mainSession;

/**
 * @param {string} cause
 * @param {Context} ctx
 */
async function endSession(cause, ctx) {
  const ended = mainSession;
  mainSession = undefined;
  if (ended) await forward("SessionEnd", sessionEnd(cause, ctx), ctx, ended);
}

/**
 * @param {Host} pi
 * @param {(ctx: Context) => boolean} isSubagent
 */
function watchSession(pi, isSubagent) {
  /** The feedback that Stop hooks are sending to the model, and how often in a row they have sent any. */
  const sentBack = { text: "", rounds: 0 };

  for (const name of ["session_start", "session_switch"]) {
    pi.on(name, async ({ reason }, ctx) => {
      if (isSubagent(ctx)) return;
      if (name === "session_switch") await endSession(reason, ctx);
      mainSession = sessionOf(ctx);
      await startSession(pi, { type: name, reason }, ctx);
    });
  }

  pi.on("session_shutdown", async (_event, ctx) => {
    if (!isSubagent(ctx)) await endSession("quit", ctx);
  });

  // Only this event shows what the user types while the model works.
  pi.on("input", ({ text }) => {
    if (!/^\/guardrail\b/.test(text)) takeRequest(text);
  });

  pi.on("before_agent_start", async ({ type, prompt }, ctx) => {
    // A Stop hook's feedback comes as a prompt, but is not the user's.
    const isFeedback = sentBack.text !== "" && prompt.includes(sentBack.text);
    sentBack.text = "";
    if (isSubagent(ctx) || isFeedback) return undefined;
    takeRequest(prompt);
    const { decision, reason, context } = await forward("UserPromptSubmit", { type, prompt }, ctx);
    if (decision !== "deny") return context ? { message: forModel(context) } : undefined;
    tell(ctx, `The prompt was refused. ${reason}`, "warning");
    ctx.abort();
    return undefined;
  });

  pi.on("session_stop", async ({ type, stop_hook_active, last_assistant_message }, ctx) => {
    sentBack.rounds = stop_hook_active ? sentBack.rounds + 1 : 0;
    const feedback = await checkStop({ type, stop_hook_active, last_assistant_message }, sentBack.rounds, ctx);
    if (feedback === undefined) return undefined;
    sentBack.text = feedback;
    return { decision: "block", reason: feedback };
  });
}

/**
 * A subagent stops by handing its result to the yield tool, so refusing that call sends it back.
 * @param {Host} pi
 * @param {(ctx: Context) => boolean} isSubagent
 */
function watchResults(pi, isSubagent) {
  let rounds = 0;
  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const isPartOfResult = Array.isArray(input?.type);
    if (toolName !== "yield" || isPartOfResult || !isSubagent(ctx)) return undefined;
    const { sessionId, sessionFile } = sessionOf(ctx);
    const result = input.data ?? input.error ?? "";
    const event = gathered("SubagentStop", {
      agent_id: sessionId,
      agent_type: ctx.sessionManager.getEntries().find(({ type }) => type === "session_init")?.agent,
      agent_transcript_path: sessionFile,
      last_assistant_message: typeof result === "string" ? result : JSON.stringify(result),
      stop_hook_active: rounds > 0,
    });
    const { decision, reason, context } = await forward("SubagentStop", event, ctx, mainSession);
    if (decision === "deny" && rounds < MAX_SUBAGENT_ROUNDS) {
      rounds++;
      return { block: true, reason: paragraphs(reason, context) };
    }
    if (decision === "deny") {
      tell(ctx, `Hooks sent a subagent back ${rounds} times, so it ends. ${reason ?? context}`, "warning");
    }
    rounds = 0;
    return undefined;
  });
}

/** @param {Host} pi */
function watchCompaction(pi) {
  /** @type {"auto" | "manual"} */
  let trigger = "manual";
  /** The hooks' instructions for the summary. @type {string | undefined} */
  let instructions;
  pi.on("auto_compaction_start", () => {
    trigger = "auto";
  });
  pi.on("auto_compaction_end", () => {
    trigger = "manual";
  });
  pi.on("session_before_compact", async ({ customInstructions }, ctx) => {
    const { cancel, context } = await checkCompaction(trigger, customInstructions, ctx);
    instructions = context;
    return cancel ? { cancel } : undefined;
  });
  pi.on("session.compacting", () => (instructions ? { context: [instructions] } : undefined));
}

/** @param {Host} pi */
export default function harnessGuards(pi) {
  state.version = pi.pi?.VERSION ?? "";
  const first = loads++ === 0;
  /** @param {Context} ctx */
  const isSubagent = (ctx) => !first && !ctx.hasUI;
  watchTools(pi, (_call, input) => ({ input }));
  watchSession(pi, isSubagent);
  if (hasHooks("SubagentStop")) watchResults(pi, isSubagent);
  // Once anything listens, oh-my-pi no longer prepares summaries in the background.
  if (hasHooks("PreCompact")) watchCompaction(pi);
  offerGuardrailCommand(pi);
}
