// The /guardrail command of OpenCode 2.
import { remember } from "../../internal/bridge/bridge.js";

// The user's plugin and a project's both add the command, and OpenCode keeps only
// one. So the state is the process's, where it also outlasts a reload of the plugin.
const GUARDRAILS = Symbol.for("harness.guardrails.1");

/**
 * @typedef {object} Guardrail
 * @property {boolean} armed
 * @property {{checked: number, refused: number, asked: number, approved: number}} counts
 * @property {WeakSet<object>} counted The calls that a plugin has counted as checked.
 */

/**
 * @param {string} sessionID A session of the user's, not a subagent's.
 * @returns {Guardrail}
 */
export function guardrailOf(sessionID) {
  if (!Reflect.has(globalThis, GUARDRAILS)) Reflect.set(globalThis, GUARDRAILS, new Map());
  const all = Reflect.get(globalThis, GUARDRAILS);
  const counts = { checked: 0, refused: 0, asked: 0, approved: 0 };
  const guardrail = all.get(sessionID) ?? { armed: true, counts, counted: new WeakSet() };
  remember(all, sessionID, guardrail);
  return guardrail;
}

/**
 * Carries out the command, and returns its answer.
 * @param {Guardrail} guardrail
 * @param {string} args
 */
export function guardrailCommand(guardrail, args) {
  const word = args.trim();
  if (!["", "status", "on", "off"].includes(word)) return "Usage: /guardrail [status | on | off]";
  if (word === "on" || word === "off") guardrail.armed = word === "on";
  const { checked, refused, asked, approved } = guardrail.counts;
  const mode = guardrail.armed ? "on" : "off for this session; catastrophic calls are still refused";
  return `Guardrail is ${mode}. Calls: ${checked} checked, ${refused} refused, ${asked} asked, ${approved} approved.`;
}
