import { dispatch, gathered, hasHooks, MAX_ROUNDS, paragraphs, remember } from "../internal/bridge/bridge.js";
/** @import { Answer, Question } from "../internal/bridge/bridge.js" */

/**
 * The parts of oh-my-pi's extension API that are used here.
 * @typedef {object} Host
 * @property {{VERSION?: string}} [pi] oh-my-pi's own module.
 * @property {(event: string, handler: (event: any, ctx: Context) => unknown) => void} on
 * @property {(name: string, command: {description: string, handler: (args: string, ctx: Context) => unknown}) => void} registerCommand
 * @property {(message: {customType: string, content: string, display: boolean}) => void} sendMessage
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
 * @typedef {{type: string, toolName: string, toolCallId: string, input: object}} ToolCall
 * @typedef {ToolCall & {content: object[], isError: boolean}} ToolResult
 */

const APPROVE = "Approve";
const DENY = "Deny";
const SUGGEST = "Suggest an alternative";
/** How often a subagent's result may be refused. oh-my-pi gives the subagent up at the sixth. */
const MAX_SUBAGENT_ROUNDS = 5;

// Subagents load the extension again but share this state with the user's session.
const state = {
  loads: 0,
  version: "",
  /** The user's session, from its start to its end. @type {SessionName | undefined} */
  main: undefined,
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
function sessionOf({ sessionManager }) {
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
async function forward(name, event, ctx, session = sessionOf(ctx)) {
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
function tell(ctx, text, kind) {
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
  // The first option is preselected, and a stray Enter must not approve.
  const choice = await ui.select(paragraphs("Guardrail", `${subject}\nin ${dir}`, reason, advice), [DENY, APPROVE, SUGGEST]);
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
function watchTools(pi) {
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
    return input && { input };
  });

  pi.on("tool_approval_requested", async (event, ctx) => {
    if (ctx.hasUI) await forward("PermissionRequest", { ...event, input: calls.get(event.toolCallId)?.input }, ctx);
  });

  pi.on("tool_result", async (/** @type {ToolResult} */ { type, toolName, toolCallId, input, content, isError }, ctx) => {
    const before = calls.get(toolCallId);
    calls.delete(toolCallId);
    const after = isError ? {} : await forward("PostToolUse", { type, toolName, toolCallId, input, content }, ctx);
    if (before?.halt || after.halt) ctx.abort();
    const text = paragraphs(before?.context, after.reason, after.context);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
}

/**
 * @param {string} reason In the protocol's words.
 * @param {Context} ctx
 */
async function endSession(reason, ctx) {
  const ended = state.main;
  state.main = undefined;
  if (ended) await forward("SessionEnd", gathered("SessionEnd", { reason }), ctx, ended);
}

/**
 * @param {Host} pi
 * @param {(ctx: Context) => boolean} isSubagent
 */
function watchSession(pi, isSubagent) {
  /** @param {string} content */
  const forModel = (content) => ({ customType: "harness", content, display: false });
  /** What Stop hooks are sending back, and how often in a row they have: oh-my-pi sets no bound. */
  const sentBack = { text: "", rounds: 0 };

  for (const name of ["session_start", "session_switch"]) {
    pi.on(name, async ({ reason }, ctx) => {
      if (isSubagent(ctx)) return;
      if (name === "session_switch") await endSession(reason === "new" ? "clear" : "resume", ctx);
      state.main = sessionOf(ctx);
      revokeGrants();
      Object.assign(state, { armed: true, request: "", counts: { checked: 0, refused: 0, asked: 0, approved: 0 } });
      const { context } = await forward("SessionStart", { type: name, reason }, ctx);
      if (context) pi.sendMessage(forModel(context));
    });
  }

  pi.on("session_shutdown", async (_event, ctx) => {
    if (!isSubagent(ctx)) await endSession(ctx.mode === "tui" ? "prompt_input_exit" : "other", ctx);
  });

  // Only this event shows what the user types while the model works.
  pi.on("input", ({ text }) => {
    if (/^\/guardrail\b/.test(text)) return;
    revokeGrants();
    state.request = text;
  });

  pi.on("before_agent_start", async ({ type, prompt }, ctx) => {
    // A Stop hook's feedback comes as a prompt, but is not the user's.
    const isFeedback = sentBack.text !== "" && prompt.includes(sentBack.text);
    sentBack.text = "";
    if (isSubagent(ctx) || isFeedback) return undefined;
    revokeGrants();
    state.request = prompt;
    const { decision, reason, context } = await forward("UserPromptSubmit", { type, prompt }, ctx);
    if (decision !== "deny") return context ? { message: forModel(context) } : undefined;
    tell(ctx, `The prompt was refused. ${reason}`, "warning");
    ctx.abort();
    return undefined;
  });

  pi.on("session_stop", async ({ type, stop_hook_active, last_assistant_message }, ctx) => {
    const { decision, reason, context } = await forward("Stop", { type, stop_hook_active, last_assistant_message }, ctx);
    sentBack.rounds = stop_hook_active ? sentBack.rounds + 1 : 0;
    if (decision !== "deny") return undefined;
    if (sentBack.rounds < MAX_ROUNDS) {
      sentBack.text = paragraphs(reason, context);
      return { decision: "block", reason: sentBack.text };
    }
    tell(ctx, `Stop hooks sent the model back ${MAX_ROUNDS} times, so the turn ends. ${reason ?? context}`, "warning");
    return undefined;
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
    const { decision, reason, context } = await forward("SubagentStop", event, ctx, state.main);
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
  let trigger = "manual";
  /** What the hooks want of the summary. @type {string | undefined} */
  let instructions;
  pi.on("auto_compaction_start", () => {
    trigger = "auto";
  });
  pi.on("auto_compaction_end", () => {
    trigger = "manual";
  });
  pi.on("session_before_compact", async ({ customInstructions }, ctx) => {
    const event = gathered("PreCompact", { trigger, custom_instructions: customInstructions });
    const { decision, reason, context } = await forward("PreCompact", event, ctx);
    instructions = context;
    if (decision !== "deny") return undefined;
    tell(ctx, `The compaction was refused. ${reason}`, "warning");
    return { cancel: true };
  });
  pi.on("session.compacting", () => (instructions ? { context: [instructions] } : undefined));
}

/** @param {Host} pi */
export default function harnessGuards(pi) {
  state.version = pi.pi?.VERSION ?? "";
  const first = state.loads++ === 0;
  /** @param {Context} ctx */
  const isSubagent = (ctx) => !first && !ctx.hasUI;
  watchTools(pi);
  watchSession(pi, isSubagent);
  if (hasHooks("SubagentStop")) watchResults(pi, isSubagent);
  // Once anything listens, oh-my-pi no longer prepares summaries in the background.
  if (hasHooks("PreCompact")) watchCompaction(pi);
  pi.registerCommand("guardrail", { description: "Show the guardrail's status, or: on, off, revoke", handler: guardrailCommand });
}
