// The hooks for OpenCode 2. One background service may run them for many
// clients, so the process's directory and environment are not the caller's.
import { hasHooks, paragraphs, remember } from "../../internal/bridge/bridge.js";
import { Dialogs } from "./dialogs2.js";
import { guardrailCommand, guardrailOf } from "./guardrail2.js";
import { compactionNotice, dispatchFrom, gatheredEvent, nextRound, serverPrefix, sessionEvent } from "./shared.js";
/** @import * as api from "./host2.js" */

/**
 * @typedef {object} Conversation What is known of a session.
 * @property {string} id
 * @property {Conversation} [owner] For a subagent, the user's session that it works for.
 * @property {string} [agent] The name of a subagent's kind.
 * @property {boolean} [started] Whether the SessionStart hooks have run.
 * @property {string} request The user's last prompt.
 * @property {number} rounds How often in a row a Stop hook has sent the model back.
 * @property {string} [stopReason] Why the turn must end before the model is asked again.
 * @property {NodeJS.ProcessEnv} [env] The caller's environment, once a shell command has shown it.
 *
 * @typedef {object} RunningCall
 * @property {api.ToolCall} call
 * @property {Conversation} session
 * @property {(string | undefined)[]} texts What the model is to read with the result.
 * @property {api.ToolCall} [inner] The latest call that the script of an execute call has made.
 * @property {boolean} [spawned] Whether a shell call's command has started.
 */

/** The text of a message that is for the user alone. It is kept from the model. */
const NOTICE = "(harness showed the user a notice.)";
/** Replaces a prompt that a hook refused in the transcript. */
const REFUSED_PROMPT = "(harness refused this prompt.)";

class Version2 {
  /** @type {Map<string, Conversation>} */
  sessions = new Map();
  /** @type {Map<string, RunningCall>} */
  calls = new Map();

  /** @param {api.Host} host */
  constructor(host) {
    this.host = host;
    this.dialogs = new Dialogs(host);
    // The binary picks the names of tools by this, and a development build calls itself 0.0.0.
    this.version = parseInt(host.app.version, 10) >= 2 ? host.app.version : "2.0.0";
  }

  /**
   * @param {string} id
   * @returns {Promise<Conversation>}
   */
  async session(id) {
    const session = this.sessions.get(id) ?? (await this.loadSession(id));
    remember(this.sessions, id, session);
    return session;
  }

  /**
   * @param {string} id
   * @returns {Promise<Conversation>}
   */
  async loadSession(id) {
    const { parentID, agent } = await this.host.session.get({ sessionID: id });
    const parent = parentID ? await this.session(parentID) : undefined;
    // A parallel call may have loaded it meanwhile.
    return this.sessions.get(id) ?? { id, agent, owner: parent?.owner ?? parent, request: "", rounds: 0 };
  }

  /**
   * Runs the hooks of an event and shows the user what they had to say.
   * @param {string} name
   * @param {Conversation} session
   * @param {object} payload
   */
  async forward(name, session, payload) {
    const main = session.owner ?? session;
    const { directory } = this.host.location;
    const muted = guardrailOf(main.id).armed ? [] : ["guardrail"];
    const known = { directory, version: this.version, request: main.request, muted };
    const env = { ...(session.env ?? main.env ?? process.env), PWD: directory };
    const answer = await dispatchFrom(2, name, { ...payload, ...known }, { cwd: directory, env });
    if (answer.halt) session.stopReason = answer.message;
    else if (answer.message && name === "SessionEnd") console.error(answer.message);
    else if (answer.message && name === "Stop") this.tellUserOnceIdle(main.id, answer.message);
    else if (answer.message) await this.tellUser(main.id, answer.message);
    return answer;
  }

  /**
   * @param {string} sessionID
   * @param {string} description
   */
  async tellUser(sessionID, description) {
    // A notice that cannot be shown must not decide whether a call runs.
    await this.host.session.synthetic({ sessionID, text: NOTICE, description, resume: false }).catch(console.error);
  }

  /**
   * Any message that is added as a turn ends would start another round, and so the Stop hooks again.
   * @param {string} sessionID
   * @param {string} description
   */
  tellUserOnceIdle(sessionID, description) {
    this.host.session.wait({ sessionID }).then(() => this.tellUser(sessionID, description), console.error);
  }

  /**
   * @param {string} sessionID
   * @param {string | undefined} text
   */
  async tellModel(sessionID, text) {
    if (text) await this.host.session.synthetic({ sessionID, text, resume: false });
  }

  /**
   * Puts a call in the shape that the binary reads.
   * @param {api.ToolCall} call
   */
  async describe({ tool, sessionID, id, input }) {
    const mayBeOfServer = tool.includes("_");
    const listed = mayBeOfServer ? await this.host.mcp.list().catch(() => undefined) : undefined;
    const servers = listed?.data.map(({ name }) => serverPrefix(name));
    return { input: { tool, sessionID, callID: id }, args: input, servers };
  }

  /**
   * Forwards a call that has passed PreToolUse.
   * @param {string} name
   * @param {api.ToolCall} call
   * @param {object} payload
   */
  async forwardCall(name, call, payload) {
    const { input, args, servers } = await this.describe(call);
    return this.forward(name, await this.session(call.sessionID), { ...payload, input: { ...input, args }, servers });
  }

  /** @param {api.ToolCall} call */
  async before(call) {
    const session = await this.session(call.sessionID);
    const { input, args, servers } = await this.describe(call);
    const payload = { hook: "tool.execute.before", input, output: { args }, servers };
    const answer = await this.forward("PreToolUse", session, payload);
    const { counts, counted } = guardrailOf((session.owner ?? session).id);
    if (!counted.has(call)) counts.checked++;
    counted.add(call);
    if (answer.decision === "deny") {
      counts.refused++;
      throw new Error(paragraphs(answer.reason, answer.context));
    }
    if (answer.input) call.input = answer.input;
    if (answer.question) {
      counts.asked++;
      await this.forwardCall("PermissionRequest", call, sessionEvent("permission.asked", call.sessionID));
      await this.dialogs.ask(call, answer.question);
      counts.approved++;
    }
    const outer = this.outerCall(call);
    if (outer) {
      outer.inner = call;
      outer.texts.push(answer.context);
    } else {
      remember(this.calls, callKey(call), { call, session, texts: [answer.context] });
    }
  }

  /**
   * Finds the execute call whose script made a call. They share one id, and
   * only the outer result reaches the model.
   * @param {api.ToolCall} call
   */
  outerCall(call) {
    const running = this.calls.get(callKey(call));
    return running?.call.tool === "execute" && call.tool !== "execute" ? running : undefined;
  }

  /** @param {api.ToolOutcome} outcome */
  async after(outcome) {
    const { result, error } = outcome;
    const content = contentOf(result?.content);
    const payload = { hook: "tool.execute.after", output: { content: content.filter(({ type }) => type === "text") } };
    const { reason, context } = result ? await this.forwardCall("PostToolUse", outcome, payload) : {};
    const outer = this.outerCall(outcome);
    if (outer) {
      outer.texts.push(reason, context);
      return;
    }
    const text = paragraphs(...(this.calls.get(callKey(outcome))?.texts ?? []), reason, context);
    this.calls.delete(callKey(outcome));
    if (text && result) outcome.result = { ...result, content: [...content, { type: "text", text }] };
    else if (text && error) error.message = paragraphs(error.message, text);
  }

  /**
   * Learns the caller's environment, which OpenCode shows only as it starts a
   * shell command. It does not name the session, so that is found by matching the command.
   * @param {{command: string, env: NodeJS.ProcessEnv}} shell
   */
  shellStarts({ command, env }) {
    const waiting = [...this.calls.values()].filter(({ call, spawned }) => {
      return !spawned && call.tool === "shell" && call.input?.command === command;
    });
    const sessions = new Set(waiting.map(({ session }) => session));
    if (sessions.size !== 1) return;
    waiting[0].spawned = true;
    waiting[0].session.env = { ...env };
  }

  /** @param {api.Prompt} input */
  async prompt(input) {
    const session = await this.session(input.sessionID);
    session.stopReason = undefined;
    const refusedByOtherPlugin = input.prompt.text === REFUSED_PROMPT;
    if (refusedByOtherPlugin) return;
    session.rounds = 0;
    if (session.owner) return;
    session.request = input.prompt.text;
    if (!session.started) await this.start(session);
    const parts = [{ type: "text", text: input.prompt.text }];
    const payload = { hook: "chat.message", input: { sessionID: session.id }, output: { parts } };
    const { decision, reason, context } = await this.forward("UserPromptSubmit", session, payload);
    if (decision !== "deny") {
      await this.tellModel(session.id, context);
      return;
    }
    // A throw here would show the user nothing but "status 500".
    input.prompt = { text: REFUSED_PROMPT };
    session.stopReason = `The prompt was refused. ${reason}`;
  }

  /**
   * Runs the SessionStart hooks on a session's first prompt: session.created may come late, and is not sent on resume.
   * @param {Conversation} session
   */
  async start(session) {
    session.started = true;
    const history = await this.host.session.context({ sessionID: session.id });
    const resumed = history.some(({ type }) => ["user", "assistant", "compaction"].includes(type));
    const payload = { ...sessionEvent("session.created", session.id), source: resumed ? "resume" : "startup" };
    const { context } = await this.forward("SessionStart", session, payload);
    await this.tellModel(session.id, context);
  }

  /**
   * Runs before each request to the model. A throw here is the one way to end a
   * turn with a reason that both the terminal interface and `opencode run` show.
   * @param {api.ModelRequest} request
   */
  modelRequest(request) {
    const stopReason = this.sessions.get(request.sessionID)?.stopReason;
    if (stopReason) throw new Error(stopReason);
    const forModel = request.messages.filter(({ content }) => textOf(content) !== NOTICE);
    // A request must not end with a message from the model. If it would, a notice that arrived while
    // the model was answering has caused the request, and has to stay.
    if (forModel.at(-1)?.role !== "assistant") request.messages = forModel;
  }

  /** @param {api.InSession} idle */
  async stop({ sessionID }) {
    const session = await this.session(sessionID);
    const name = session.owner ? "SubagentStop" : "Stop";
    if (!hasHooks(name)) return;
    const history = await this.host.session.context({ sessionID });
    const reply = textOf(history.filter(({ type }) => type === "assistant").at(-1)?.content);
    const answer = await this.forward(name, session, stopEvent(session, reply));
    if (answer.decision !== "deny") return;
    const { feedback, notice } = nextRound(session, answer);
    if (notice) this.tellUserOnceIdle((session.owner ?? session).id, notice);
    if (feedback) await this.host.session.synthetic({ sessionID, text: feedback, description: feedback });
  }

  /** @param {api.SummaryRequest} request */
  async compaction({ sessionID, system }) {
    const history = await this.host.session.context({ sessionID });
    const running = history.find(({ type, status }) => type === "compaction" && status === "running");
    const payload = gatheredEvent("PreCompact", sessionID, { trigger: running?.reason ?? "auto" });
    const { decision, reason, context } = await this.forward("PreCompact", await this.session(sessionID), payload);
    if (decision === "deny") this.tellUserOnceIdle(sessionID, compactionNotice(reason));
    if (context) system.push({ type: "text", text: context });
  }

  /**
   * The server never hears that a client has left. So a session ends when it is
   * deleted, or when the plugin is unloaded; its next prompt then resumes it.
   * @param {Conversation | undefined} session
   */
  async end(session) {
    if (!session?.started) return;
    session.started = false;
    await this.forward("SessionEnd", session, gatheredEvent("SessionEnd", session.id, { reason: "other" }));
  }

  /**
   * Forwards deletions, and the dialogs that OpenCode's own rules raise. The stream has
   * the events of every directory, but only this one's sessions and calls are known here.
   * @param {AbortSignal} signal
   */
  async watchEvents(signal) {
    for await (const { type, data } of this.host.event.subscribe({ signal })) {
      if (type === "session.deleted") await this.end(this.sessions.get(data.sessionID));
      if (type !== "permission.asked" || !data.source) continue;
      const running = this.calls.get(callKey({ ...data.source, sessionID: data.sessionID }));
      if (!running) continue;
      const payload = sessionEvent(type, data.sessionID);
      await this.forwardCall("PermissionRequest", running.inner ?? running.call, payload);
    }
  }

  /** @param {api.Prompt} input */
  async guardrail({ sessionID, prompt }) {
    const session = await this.session(sessionID);
    await this.tellUser(sessionID, guardrailCommand(guardrailOf((session.owner ?? session).id), prompt.text));
  }
}

/**
 * @param {Conversation} session
 * @param {string} reply The model's last text.
 */
function stopEvent({ id, owner, agent, rounds }, reply) {
  if (!owner) return { ...sessionEvent("session.idle", id), continued: rounds > 0, reply };
  const fields = { agent_id: id, agent_type: agent, last_assistant_message: reply, stop_hook_active: rounds > 0 };
  return gatheredEvent("SubagentStop", owner.id, fields);
}

/** @param {{sessionID: string, messageID: string, id: string}} call */
function callKey({ sessionID, messageID, id }) {
  return `${sessionID} ${messageID} ${id}`;
}

/** @param {string | api.Content[] | undefined} content */
function contentOf(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

/** @param {string | api.Content[] | undefined} content */
function textOf(content) {
  return paragraphs(...contentOf(content).map(({ type, text }) => (type === "text" ? text : undefined)));
}

/**
 * Adds the hooks, and returns what OpenCode calls when it unloads the plugin.
 * @param {api.Host} host
 */
export async function setUpVersion2(host) {
  const guards = new Version2(host);
  await host.tool.hook("execute.before", (call) => guards.before(call));
  await host.tool.hook("execute.after", (outcome) => guards.after(outcome));
  await host.permission.hook("evaluate", (permission) => guards.dialogs.evaluate(permission));
  await host.shell.hook("create.before", (shell) => guards.shellStarts(shell));
  await host.session.hook("prompt", (input) => guards.prompt(input));
  await host.session.hook("context", (request) => guards.modelRequest(request));
  await host.session.hook("experimental.idle", (idle) => guards.stop(idle));
  if (hasHooks("PreCompact")) await host.session.hook("compaction", (request) => guards.compaction(request));
  await host.command.transform((commands) => {
    const description = "Show the guardrail's status, or: on, off";
    commands.add({ name: "guardrail", description, execute: (input) => guards.guardrail(input) });
  });
  const unloaded = new AbortController();
  if (hasHooks("PermissionRequest") || hasHooks("SessionEnd")) guards.watchEvents(unloaded.signal).catch(console.error);
  return async () => {
    unloaded.abort();
    await Promise.all([...guards.sessions.values()].map((session) => guards.end(session)));
  };
}
