// What the plugin does in the same way for OpenCode 1 and 2.
import { dispatch, gathered, MAX_ROUNDS, paragraphs } from "../../internal/bridge/bridge.js";
/** @import { Answer, SpawnOptions } from "../../internal/bridge/bridge.js" */

/**
 * Runs the hooks of an event. The binary also learns the major version from a
 * variable: the drift check needs it, and may not run OpenCode to find out.
 * @param {1 | 2} major
 * @param {string} event
 * @param {object} payload
 * @param {SpawnOptions} [options]
 */
export function dispatchFrom(major, event, payload, { cwd, env = process.env } = {}) {
  return dispatch(event, payload, { cwd, env: { ...env, HARNESS_OPENCODE_MAJOR: String(major) } });
}

/**
 * Spells an MCP server as it is in the names of its tools.
 * @param {string} name
 */
export function serverPrefix(name) {
  return name.replace(/[^\w-]/g, "_");
}

/**
 * Builds the payload of an event that concerns a whole session.
 * @param {string} type
 * @param {string} sessionID
 */
export function sessionEvent(type, sessionID) {
  return { hook: "event", event: { type, properties: { sessionID } } };
}

/**
 * Builds the payload of an event whose fields the plugin has gathered.
 * @param {Parameters<typeof gathered>[0]} name
 * @param {string} sessionID
 * @param {object} fields
 */
export function gatheredEvent(name, sessionID, fields) {
  return { ...gathered(name, fields), input: { sessionID } };
}

/**
 * Counts a Stop hook's refusal, and gives either the text that sends the model
 * back or, after too many rounds, a notice for the user.
 * @param {{rounds: number}} session
 * @param {Answer} answer
 * @returns {{feedback?: string, notice?: string}}
 */
export function nextRound(session, { reason, context }) {
  if (session.rounds >= MAX_ROUNDS) {
    return { notice: `Stop hooks sent the model back ${MAX_ROUNDS} times, so the turn ends. ${reason ?? context}` };
  }
  session.rounds++;
  return { feedback: paragraphs(reason, context) };
}

/**
 * Returns the notice for a PreCompact hook's refusal. Throwing would fail the turn, and the next would compact again.
 * @param {string | undefined} reason
 */
export function compactionNotice(reason) {
  return `A hook refused the compaction, but OpenCode cannot do without it. ${reason}`;
}
