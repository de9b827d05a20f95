// The hooks for OpenCode 1.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { hasHooks, paragraphs, remember } from "../../internal/bridge/bridge.js";
import { compactionNotice, dispatchFrom, gatheredEvent, nextRound, serverPrefix, sessionEvent } from "./shared.js";
/** @import { Answer } from "../../internal/bridge/bridge.js" */

/**
 * The parts of OpenCode's plugin API that are used here.
 * @typedef {object} Client
 * @property {{showToast(options: object): Promise<unknown>}} tui
 * @property {Record<"abort" | "prompt" | "promptAsync" | "get" | "message" | "messages", Route>} session
 * @property {{get: Route, patch: Route}} _client The transport, for a route that has no method.
 *
 * @typedef {(options: object) => Promise<{data?: any}>} Route
 *
 * @typedef {{tool: string, sessionID: string, callID: string}} CallID
 * @typedef {{type: string, id?: string, text?: string, synthetic?: boolean, callID?: string, auto?: boolean}} Part
 * @typedef {{message: {id: string, agent?: string, model?: object}, parts: Part[]}} Chat
 * @typedef {{type: string, properties: any}} BusEvent
 * @typedef {{output?: string, content?: object[], metadata?: {sessionId?: string, background?: boolean}}} Result
 */

/**
 * @typedef {object} Session
 * @property {string} [parent] Set for a subagent.
 * @property {boolean} [started] Whether the session has had a message since the plugin loaded.
 * @property {string} request The user's last prompt.
 * @property {string} reply The model's last text.
 * @property {{agent?: string, model?: object}} [turn] Set while a turn runs that Stop hooks should check.
 * @property {number} rounds How often in a row a Stop hook has sent the model back.
 * @property {string} [feedback] What a Stop hook is sending back right now.
 * @property {Answer[]} queuedTexts Texts to attach to the next message.
 *
 * @typedef {object} Call
 * @property {CallID & {args: object}} input The call without our marker.
 * @property {object} [changed] The arguments that will run, if they are not the model's.
 * @property {string} [context]
 * @property {boolean} [halt] End the run after the call.
 * @property {{marker: string, reason: string}} [pendingDialog] Set until our dialog appears.
 */

const MARKER = "harness-ask-";

/** Reports whether OpenCode answers its dialogs itself. */
function isHeadless() {
  if (process.argv.includes("run")) return true;
  // The terminal interface loads plugins in a worker, whose argv lacks the flags.
  // ps splits a prompt into words too, so only a flag counts here.
  let words;
  try {
    words = readFileSync("/proc/self/cmdline", "utf8").split("\0");
  } catch {
    const { stdout } = spawnSync("ps", ["-o", "args=", "-p", String(process.pid)], { encoding: "utf8" });
    words = stdout?.split(/\s+/) ?? [];
  }
  return words.some((word) => /^--(auto|yolo|dangerously-skip-permissions)(=true)?$/.test(word));
}

/**
 * Makes the marker raise a dialog. The last matching rule wins.
 * @param {{permission?: any}} config
 */
function addAskRule(config) {
  const expand = (/** @type {any} */ rules) => (typeof rules === "string" ? { "*": rules } : (rules ?? {}));
  const permission = expand(config.permission);
  const [pattern, action] = Object.entries(expand(permission.bash ?? permission["*"])).at(-1) ?? [];
  if (pattern === "*" && action === "deny") return; // a new rule would enable the shell tool again
  permission.bash = { ...expand(permission.bash), [`${MARKER}*`]: "ask" };
  config.permission = permission;
}

class Version1 {
  /** @type {Map<string, Session>} */
  sessions = new Map();
  /** @type {Map<string, Call>} */
  calls = new Map();
  /** The MCP servers, as they are spelled in their tools' names. @type {string[]} */
  servers = [];
  headless = isHeadless();

  /**
   * @param {Client} client
   * @param {string} directory
   */
  constructor(client, directory) {
    this.client = client;
    this.directory = directory;
  }

  /** @param {string} id */
  session(id) {
    const session = this.sessions.get(id) ?? { request: "", reply: "", rounds: 0, queuedTexts: [] };
    this.sessions.set(id, session);
    return session;
  }

  /**
   * Runs the hooks of an event. A toast is easily missed, so what they tell
   * the user also goes into the transcript with the next prompt.
   * @param {string} name
   * @param {string} sessionID
   * @param {object} payload
   */
  async forward(name, sessionID, payload) {
    const main = this.session(this.session(sessionID).parent ?? sessionID);
    const { directory, headless, servers } = this;
    const answer = await dispatchFrom(1, name, { ...payload, directory, headless, servers, request: main.request });
    if (answer.message) {
      main.queuedTexts.push({ message: answer.message });
      await this.toast(answer.message);
    }
    return answer;
  }

  /** @param {string} message */
  async toast(message) {
    if (process.argv.includes("run")) console.error(message);
    else await this.client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  }

  /**
   * Ends the run. It cannot be awaited in a tool's hook, since it waits for the tool.
   * @param {string} id
   */
  halt(id) {
    this.session(id).turn = undefined;
    this.client.session.abort({ path: { id } }).catch((error) => this.toast(`harness: ${error}`));
  }

  /**
   * @param {CallID} input
   * @param {{args: Record<string, unknown>}} output
   */
  async before(input, { args }) {
    const payload = { hook: "tool.execute.before", input, output: { args } };
    const answer = await this.forward("PreToolUse", input.sessionID, payload);
    if (answer.decision === "deny") {
      if (answer.halt) this.halt(input.sessionID);
      throw new Error(paragraphs(answer.reason, answer.context));
    }
    if (answer.input) {
      // OpenCode sees changes to this object, but not a new one.
      for (const key of Object.keys(args)) Reflect.deleteProperty(args, key);
      Object.assign(args, answer.input);
    }
    /** @type {Call} */
    const call = { input: { ...input, args: { ...args } }, context: answer.context, halt: answer.halt };
    if (answer.question) {
      // The line never runs, but it is matched and shown.
      // Its random name keeps "Allow always" from covering later calls.
      const marker = MARKER + randomUUID().slice(0, 8);
      const shown = answer.question.reason.replaceAll("'", "\u2019").replace(/\s+/g, " ");
      args.command = `false && ${marker} '${shown}'\n${args.command}`;
      call.pendingDialog = { marker, reason: answer.reason ?? "" };
    }
    if (answer.input || answer.question) call.changed = args;
    remember(this.calls, input.sessionID + input.callID, call);
  }

  /**
   * Runs after the permission check, and refuses a call whose dialog never came.
   * @param {{sessionID?: string, callID?: string}} input
   */
  checkAsked({ sessionID, callID }) {
    const pendingDialog = this.calls.get(`${sessionID}${callID}`)?.pendingDialog;
    if (!pendingDialog) return;
    const why = "a rule of this agent allows every shell command, so OpenCode showed no dialog";
    const advice = "Tell the user what you wanted to do.";
    throw new Error(`${pendingDialog.reason} (This needs the user's approval, but ${why}. ${advice})`);
  }

  /**
   * @param {CallID} input
   * @param {Result | undefined} result An MCP tool's has content in place of output.
   */
  async after(input, result) {
    const call = this.calls.get(input.sessionID + input.callID);
    this.calls.delete(input.sessionID + input.callID);
    if (!result) return;
    if (input.tool === "task") await this.subagentStop(input.sessionID, result);
    const output = { output: result.output, content: result.content };
    const payload = { hook: "tool.execute.after", input: call?.input ?? input, output };
    const answer = await this.forward("PostToolUse", input.sessionID, payload);
    if (call?.halt || answer.halt) this.halt(input.sessionID);
    const text = paragraphs(call?.context, answer.reason, answer.context);
    if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
    else if (text) result.output = paragraphs(result.output, text);
  }

  /**
   * Runs the SubagentStop hooks when the task call ends, because the parent waits for that but not for session.idle.
   * @param {string} parentID
   * @param {Result} result
   */
  async subagentStop(parentID, result) {
    const id = result.metadata?.sessionId;
    if (!id || result.metadata?.background || !hasHooks("SubagentStop")) return;
    const session = this.session(id);
    session.rounds = 0;
    while (session.turn) {
      const { turn, rounds, reply } = session;
      const fields = { agent_id: id, agent_type: turn.agent, last_assistant_message: reply };
      const payload = gatheredEvent("SubagentStop", parentID, { ...fields, stop_hook_active: rounds > 0 });
      const answer = await this.forward("SubagentStop", parentID, payload);
      if (answer.decision !== "deny") return;
      const { feedback, notice } = nextRound(session, answer);
      if (notice) {
        await this.toast(notice);
        return;
      }
      await this.client.session.prompt({ path: { id }, body: { ...turn, parts: [{ type: "text", text: feedback }] } });
      result.output = paragraphs(result.output, `A hook sent the subagent back. It then said:\n${session.reply}`);
    }
  }

  /**
   * @param {{sessionID: string}} input
   * @param {{context: string[]}} summary
   */
  async compacting({ sessionID: id }, summary) {
    if (!hasHooks("PreCompact")) return;
    const { data } = await this.client.session.messages({ path: { id }, query: { limit: 1 } });
    const request = data?.at(-1)?.parts.find((/** @type {Part} */ part) => part.type === "compaction");
    const payload = gatheredEvent("PreCompact", id, { trigger: request?.auto === false ? "manual" : "auto" });
    const { decision, reason, context } = await this.forward("PreCompact", id, payload);
    if (decision === "deny") await this.toast(compactionNotice(reason));
    if (context) summary.context.push(context);
  }

  /** @param {string} id */
  async end(id) {
    const session = this.sessions.get(id);
    if (!session?.started || session.parent) return;
    session.started = false;
    await this.forward("SessionEnd", id, gatheredEvent("SessionEnd", id, { reason: "other" }));
  }

  /**
   * @param {{sessionID: string}} input
   * @param {Chat} chat
   */
  async chat({ sessionID }, { message, parts }) {
    const session = this.session(sessionID);
    if (!session.started) await this.start(sessionID);
    const turn = { agent: message.agent, model: message.model };
    if (session.parent) {
      session.turn = turn;
      return;
    }
    if (!session.feedback || parts[0]?.text !== session.feedback) await this.prompt(sessionID, parts);
    session.feedback = undefined;
    session.turn = turn;
    const lastID = parts.at(-1)?.id ?? `prt_${randomUUID()}`;
    session.queuedTexts.splice(0).forEach(({ message: forUser, context }, i) => {
      const part = { type: "text", id: `${lastID}h${i}`, sessionID, messageID: message.id };
      const audience = forUser ? { ignored: true } : { synthetic: true };
      if (forUser || context) parts.push({ ...part, text: forUser ?? context, ...audience });
    });
  }

  /**
   * Runs the SessionStart hooks on a session's first message, because session.created is not sent on resume.
   * @param {string} id
   */
  async start(id) {
    const session = this.session(id);
    session.started = true;
    const answers = await Promise.allSettled([
      this.client.session.get({ path: { id } }),
      this.client.session.messages({ path: { id }, query: { limit: 1 } }),
      this.client._client.get({ url: "/global/health" }),
    ]);
    const [info, history, health] = answers.map((answer) => ("value" in answer ? answer.value.data : undefined));
    session.parent ??= info?.parentID;
    if (session.parent) return;
    const source = history?.length ? "resume" : "startup";
    const payload = { ...sessionEvent("session.created", id), source, version: health?.version };
    const { context } = await this.forward("SessionStart", id, payload);
    session.queuedTexts.push({ context });
  }

  /**
   * @param {string} sessionID
   * @param {Part[]} parts
   */
  async prompt(sessionID, parts) {
    const session = this.session(sessionID);
    const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
    session.rounds = 0;
    session.request = paragraphs(...typed.map((part) => part.text));
    const payload = { hook: "chat.message", input: { sessionID }, output: { parts: typed } };
    const { decision, reason, context } = await this.forward("UserPromptSubmit", sessionID, payload);
    if (decision === "deny") {
      await this.toast(`The prompt was refused. ${reason}`);
      throw new Error(reason);
    }
    session.queuedTexts.push({ context });
  }

  /** @param {BusEvent} event */
  async event(event) {
    const { sessionID, info } = event.properties ?? {};
    switch (event.type) {
      case "session.created":
        this.session(info.id).parent = info.parentID;
        break;
      case "session.deleted":
        await this.end(info.id);
        this.sessions.delete(info.id);
        break;
      case "session.error": // also when the user interrupts, which no hook may undo
        this.session(sessionID).turn = undefined;
        break;
      case "session.idle":
        await this.stop(event);
        break;
      case "permission.asked":
        await this.asked(event);
        break;
    }
  }

  /** @param {BusEvent} event */
  async asked(event) {
    const { sessionID, tool, patterns } = event.properties;
    const call = this.calls.get(sessionID + tool?.callID);
    if (call?.pendingDialog && String(patterns).includes(call.pendingDialog.marker)) call.pendingDialog = undefined;
    if (this.headless) return;
    await Promise.all([
      call?.changed && this.showArguments(sessionID, tool, call.changed),
      this.forward("PermissionRequest", sessionID, { hook: "event", event, input: call?.input }),
    ]);
  }

  /**
   * Updates the stored call that a dialog shows. OpenCode saved it before our hooks changed the arguments.
   * @param {string} id
   * @param {{messageID: string, callID: string}} tool
   * @param {object} input
   */
  async showArguments(id, { messageID, callID }, input) {
    const { data } = await this.client.session.message({ path: { id, messageID } });
    const part = data?.parts.find((/** @type {Part} */ candidate) => candidate.callID === callID);
    if (part?.state?.status !== "running") return;
    const body = { ...part, state: { ...part.state, input } };
    const url = `/session/${id}/message/${messageID}/part/${part.id}`;
    await this.client._client.patch({ url, body, headers: { "Content-Type": "application/json" }, throwOnError: true });
  }

  /** @param {BusEvent} event */
  async stop(event) {
    const id = event.properties.sessionID;
    const session = this.session(id);
    const { turn, rounds, reply } = session;
    if (!turn || session.parent) return;
    session.turn = undefined;
    const answer = await this.forward("Stop", id, { hook: "event", event, continued: rounds > 0, reply });
    if (answer.decision !== "deny" || session.turn) return;
    const { feedback, notice } = nextRound(session, answer);
    if (notice) {
      await this.toast(notice);
      return;
    }
    session.feedback = feedback;
    const parts = [{ type: "text", text: feedback }];
    await this.client.session.promptAsync({ path: { id }, body: { ...turn, parts } });
  }
}

/**
 * Returns the hooks.
 * @param {{client: Client, directory: string}} host
 */
export async function serveVersion1({ client, directory }) {
  const guards = new Version1(client, directory);
  return {
    /** @param {{permission?: any, mcp?: object}} config */
    async config(config) {
      addAskRule(config);
      guards.servers = Object.keys(config.mcp ?? {}).map(serverPrefix);
    },
    "tool.execute.before": guards.before.bind(guards),
    "tool.execute.after": guards.after.bind(guards),
    "shell.env": async (/** @type {CallID} */ input) => guards.checkAsked(input),
    "chat.message": guards.chat.bind(guards),
    "experimental.session.compacting": guards.compacting.bind(guards),
    async dispose() {
      await Promise.all([...guards.sessions.keys()].map((id) => guards.end(id)));
    },
    /** @type {(input: CallID, output: {text: string}) => Promise<void>} */
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      guards.session(sessionID).reply = text;
    },
    /** @param {{event: BusEvent}} input */
    event({ event }) {
      // Nothing awaits this hook, so a rejection would go unhandled.
      return guards.event(event).catch((error) => guards.toast(`harness: ${error}`));
    },
  };
}
