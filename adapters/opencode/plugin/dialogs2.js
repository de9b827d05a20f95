// Asks the user in OpenCode 2, through its own permission dialog.
import { randomUUID } from "node:crypto";
import { paragraphs } from "../../internal/bridge/bridge.js";
/** @import { Question } from "../../internal/bridge/bridge.js" */
/** @import { Host, Permission, ToolCall } from "./host2.js" */

/**
 * A person needs at least this many milliseconds to answer a dialog, while a client that approves
 * automatically takes about ten. Nothing else tells the two apart. A higher limit would reject a
 * user who expects the dialog and answers at once.
 */
const MIN_HUMAN_MS = 60;

export class Dialogs {
  /** The requests under way, with the time at which each became a dialog. @type {Map<string, {opened?: number}>} */
  requests = new Map();

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
  }

  /**
   * Turns a request of ours into a dialog, whatever the rules allow. OpenCode
   * does not call this for a request that a rule denies.
   * @param {Permission & {effect: string}} permission
   */
  evaluate(permission) {
    const request = this.requests.get(permission.metadata?.harness);
    if (!request) return;
    permission.effect = "ask";
    request.opened = Date.now();
  }

  /**
   * Returns if the user approves the call, and throws otherwise.
   * @param {ToolCall} call
   * @param {Question} question
   */
  async ask(call, { subject, dir, reason }) {
    const text = paragraphs(`${subject}\nin ${dir}`, reason);
    // The shell's dialog shows a text best, but the user's deny rules for the
    // shell are matched against that text. If one matches, pass the text as the action's name instead.
    for (const action of ["shell", text]) {
      const { opened, refusal } = await this.request(call, action, text);
      if (opened === undefined) continue;
      if (refusal) throw needsApproval(reason, `it was not given: ${refusal}`);
      if (Date.now() - opened < MIN_HUMAN_MS) throw needsApproval(reason, "OpenCode approves its dialogs by itself");
      return;
    }
    throw needsApproval(reason, "OpenCode showed no dialog");
  }

  /**
   * @param {ToolCall} call
   * @param {string} action
   * @param {string} text
   * @returns {Promise<{opened?: number, refusal?: string}>}
   */
  async request({ sessionID, agent }, action, text) {
    const id = randomUUID();
    const request = {};
    this.requests.set(id, request);
    try {
      await this.host.permission.assert({ sessionID, agent, action, resources: [text], metadata: { harness: id } });
      return request;
    } catch (/** @type {any} */ error) {
      // OpenCode ends the turn on this error, which is the user's "Reject".
      if (error?._tag === "Permission.DeclinedError") throw error;
      return { ...request, refusal: error?.message || String(error) };
    } finally {
      this.requests.delete(id);
    }
  }
}

/**
 * @param {string} reason
 * @param {string} obstacle
 */
function needsApproval(reason, obstacle) {
  const sentence = `This needs the user's approval, but ${obstacle.replace(/\.$/, "")}.`;
  return new Error(paragraphs(reason, `${sentence} Tell the user what you wanted to do.`));
}
