// The part of the extension that pi and oh-my-pi share: tool calls, dialogs and /guardrail.
import { dispatch, gathered, MAX_ROUNDS, paragraphs, remember } from "../bridge/bridge.js";
/** @import { Answer, Question } from "../bridge/bridge.js" */

/**
 * The parts of the extension API that are used here.
 * @typedef {object} Host
 * @property {{VERSION?: string}} [pi] oh-my-pi's own module.
 * @property {(event: string, handler: (event: any, ctx: Context) => unknown) => void} on
 * @property {(name: string, command: Command) => void} registerCommand
 * @property {(message: ReturnType<typeof forModel>, options?: {deliverAs?: string}) => void} sendMessage
 *
 * @typedef {{description: string, handler: (args: string, ctx: Context) => unknown}} Command
 *
 * @typedef {object} Context
 * @property {string} cwd
 * @property {boolean} hasUI
 * @property {string} mode
 * @property {() => void} abort
 * @property {SessionManager} sessionManager
 * @property {UI} ui
 *
 * @typedef {object} SessionManager
 * @property {() => string} getSessionId
 * @property {() => string | undefined} [getSessionFile]
 * @property {() => {type: string, agent?: string}[]} getEntries
 *
 * @typedef {{sessionId: string, sessionFile?: string}} SessionName
 *
 * @typedef {object} UI
 * @property {(title: string, options: string[]) => Promise<string | undefined>} select
 * @property {(title: string) => Promise<string | undefined>} input
 * @property {(text: string, kind: "info" | "warning") => void} notify
 *
 * @typedef {{type: string, toolName: string, toolCallId: string, input: Record<string, unknown>}} ToolCall
 * @typedef {ToolCall & {content: object[], isError: boolean}} ToolResult
 */

const APPROVE = "Approve";
const DENY = "Deny";
const SUGGEST = "Suggest an alternative";

// A new session or a subagent starts the extension again, but keeps this state.
export const state = {
  version: "",
  armed: true,
  request: "",
  /** What the user approved since their last input. Each input gets a new set. @type {Set<string>} */
  grants: new Set(),
  /** Open and waiting dialogs, by what they ask. @type {Map<string, Promise<string | undefined>>} */
  dialogs: new Map(),
  /** @type {Promise<unknown>} */
  queue: Promise.resolve(),
  counts: { checked: 0, refused: 0, asked: 0, approved: 0 },
};

function revokeGrants() {
  state.grants = new Set();
  state.dialogs = new Map();
}

/**
 * @param {Context} ctx
 * @returns {SessionName}
 */
export function sessionOf({ sessionManager }) {
  return { sessionId: sessionManager.getSessionId(), sessionFile: sessionManager.getSessionFile?.() };
}

/**
 * Runs the hooks of an event and shows the user what they had to say.
 * @param {string} name
 * @param {object} event
 * @param {Context} ctx
 * @param {SessionName} [session] The one that the event concerns, if not the current one.
 * @returns {Promise<Answer>}
 */
export async function forward(name, event, ctx, session = sessionOf(ctx)) {
  const { cwd, hasUI, mode } = ctx;
  const answer = await dispatch(name, {
    event,
    ctx: { cwd, hasUI, mode, ...session },
    version: state.version,
    request: state.request,
    muted: state.armed ? [] : ["guardrail"],
  });
  if (answer.message) tell(ctx, answer.message, "warning");
  return answer;
}

/**
 * @param {Context} ctx
 * @param {string} text
 * @param {"info" | "warning"} kind
 */
export function tell(ctx, text, kind) {
  if (ctx.hasUI) ctx.ui.notify(text, kind);
  else console.error(text);
}

/**
 * Gets the user's decision, one dialog at a time.
 * @param {Question} question
 * @param {ToolCall} call
 * @param {Context} ctx
 * @returns {Promise<string | undefined>} What to tell the model, unless approved.
 */
function ask(question, call, ctx) {
  const { grants, dialogs } = state;
  const key = JSON.stringify([question, call.input]);
  const open = dialogs.get(key);
  if (open) return open;
  const stale = "The user gave new input before this was approved.";
  const dialog = state.queue
    .then(async () => {
      if (grants !== state.grants) return stale;
      if (question.scopes?.every((scope) => grants.has(scope))) return undefined;
      await forward("PermissionRequest", { ...call, type: "tool_approval_requested" }, ctx);
      const refusal = await showDialog(question, ctx.ui);
      if (refusal || grants !== state.grants) return refusal ?? stale;
      state.counts.approved++;
      question.scopes?.forEach((scope) => grants.add(scope));
      return undefined;
    })
    .catch((error) => `The user could not be asked: ${error}`)
    .finally(() => dialogs.delete(key));
  dialogs.set(key, dialog);
  state.queue = dialog;
  return dialog;
}

/**
 * @param {Question} question
 * @param {UI} ui
 * @returns {Promise<string | undefined>} What to tell the model, unless approved.
 */
async function showDialog({ subject, dir, reason, recommend }, ui) {
  state.counts.asked++;
  const advice = recommend && `Recommended: ${recommend === "allow" ? APPROVE : DENY}`;
  const title = paragraphs("Guardrail", `${subject}\nin ${dir}`, reason, advice);
  // The first option is preselected, and a stray Enter must not approve.
  const choice = await ui.select(title, [DENY, APPROVE, SUGGEST]);
  if (choice === APPROVE) return undefined;
  const alternative = choice === SUGGEST && (await ui.input("What should be done instead?"))?.trim();
  if (alternative) return `The user denied this call and suggests instead: ${alternative}`;
  return "The user denied this call. Do not retry it or work around it.";
}

/**
 * @param {string} args
 * @param {Context} ctx
 */
function guardrailCommand(args, ctx) {
  const word = args.trim();
  if (!["", "status", "on", "off", "revoke"].includes(word)) {
    tell(ctx, "Usage: /guardrail [status | on | off | revoke]", "warning");
    return;
  }
  if (word === "on" || word === "off") state.armed = word === "on";
  if (word !== "" && word !== "status") revokeGrants();
  const { checked, refused, asked, approved } = state.counts;
  const mode = state.armed ? "on" : "off for this session; catastrophic calls are still refused";
  const counts = `${checked} checked, ${refused} refused, ${asked} asked, ${approved} approved`;
  tell(ctx, `Guardrail is ${mode}. Calls: ${counts}. Grants: ${state.grants.size}.`, "info");
}

/** @param {Host} pi */
export function offerGuardrailCommand(pi) {
  const description = "Show the guardrail's status, or: on, off, revoke";
  pi.registerCommand("guardrail", { description, handler: guardrailCommand });
}

/**
 * @param {Host} pi
 * @param {(call: ToolCall, input: Record<string, unknown>) => unknown} rewrite Replaces a call's input.
 */
export function watchTools(pi, rewrite) {
  /** @type {Map<string, {input: object, context?: string, halt?: boolean}>} */
  const calls = new Map();

  pi.on("tool_call", async (/** @type {ToolCall} */ call, ctx) => {
    const { decision, reason, question, input, context, halt } = await forward("PreToolUse", call, ctx);
    state.counts.checked++;
    const refusal = question && (await ask(question, call, ctx));
    if (decision === "deny" || refusal) {
      state.counts.refused++;
      if (halt) ctx.abort();
      return { block: true, reason: paragraphs(reason, refusal, context) };
    }
    remember(calls, call.toolCallId, { input: input ?? call.input, context, halt });
    return input && rewrite(call, input);
  });

  // Only oh-my-pi has dialogs of its own.
  pi.on("tool_approval_requested", async (event, ctx) => {
    if (ctx.hasUI) await forward("PermissionRequest", { ...event, input: calls.get(event.toolCallId)?.input }, ctx);
  });

  pi.on("tool_result", async (/** @type {ToolResult} */ result, ctx) => {
    const { type, toolName, toolCallId, input, content, isError } = result;
    const earlier = calls.get(toolCallId);
    calls.delete(toolCallId);
    const after = isError ? {} : await forward("PostToolUse", { type, toolName, toolCallId, input, content }, ctx);
    if (earlier?.halt || after.halt) ctx.abort();
    const text = paragraphs(earlier?.context, after.reason, after.context);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
}

/**
 * Makes a message that the model reads and the user does not see.
 * @param {string} content
 */
export function forModel(content) {
  return { customType: "harness", content, display: false };
}

/**
 * Forgets the last session, and runs the hooks of the new one.
 * @param {Host} pi
 * @param {{type: string, reason?: string}} event
 * @param {Context} ctx
 */
export async function startSession(pi, event, ctx) {
  revokeGrants();
  Object.assign(state, { armed: true, request: "", counts: { checked: 0, refused: 0, asked: 0, approved: 0 } });
  const { context } = await forward("SessionStart", event, ctx);
  if (context) pi.sendMessage(forModel(context));
}

/**
 * Builds a SessionEnd event, with the protocol's name for the reason.
 * @param {string} cause "quit", or the frontend's reason for the session that follows.
 * @param {Context} ctx
 */
export function sessionEnd(cause, ctx) {
  if (cause === "quit") return gathered("SessionEnd", { reason: ctx.mode === "tui" ? "prompt_input_exit" : "other" });
  return gathered("SessionEnd", { reason: cause === "new" ? "clear" : "resume" });
}

/**
 * Notes what the user asked for, which ends their earlier approvals.
 * @param {string} text
 */
export function takeRequest(text) {
  revokeGrants();
  state.request = text;
}

/**
 * Runs the Stop hooks. Neither frontend limits how often they may make the model continue, so this does.
 * @param {object} event
 * @param {number} rounds How often in a row they have done so.
 * @param {Context} ctx
 * @returns {Promise<string | undefined>} What to tell the model, if it must go on.
 */
export async function checkStop(event, rounds, ctx) {
  const { decision, reason, context } = await forward("Stop", event, ctx);
  if (decision !== "deny") return undefined;
  if (rounds < MAX_ROUNDS) return paragraphs(reason, context);
  tell(ctx, `Stop hooks sent the model back ${MAX_ROUNDS} times, so the turn ends. ${reason ?? context}`, "warning");
  return undefined;
}

/**
 * Runs the PreCompact hooks.
 * @param {"auto" | "manual"} trigger
 * @param {string | undefined} instructions The user's.
 * @param {Context} ctx
 * @returns {Promise<{cancel: boolean, context?: string}>}
 */
export async function checkCompaction(trigger, instructions, ctx) {
  const event = gathered("PreCompact", { trigger, custom_instructions: instructions });
  const { decision, reason, context } = await forward("PreCompact", event, ctx);
  const cancel = decision === "deny";
  if (cancel) tell(ctx, `The compaction was refused. ${reason}`, "warning");
  return { cancel, context };
}
