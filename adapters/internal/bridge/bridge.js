// The part that all adapters share: it hands an event to the harness binary
// and reads the answer. All decoding and deciding happens there.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Setup
 * @property {string} frontend
 * @property {string} id Differs between any two adapters that one session may load.
 * @property {string} root The installed root: absolute, or relative to HOME.
 * @property {string} file This file, relative to the root.
 * @property {string} binary Relative to the root.
 * @property {boolean} block Refuse tool calls when the binary cannot run.
 * @property {Record<string, number>} deadlines Milliseconds, for each event that has hooks.
 * @property {string} remedy The command that repairs the install.
 */

/**
 * What a dialog shows. The texts are safe to print.
 * @typedef {object} Question
 * @property {string} subject
 * @property {string} dir
 * @property {string} reason
 * @property {string[]} [scopes] What an approval covers; with none, only this call.
 * @property {"allow" | "deny"} [recommend]
 */

/**
 * An empty answer is a pass.
 * @typedef {object} Answer
 * @property {"ask" | "deny"} [decision]
 * @property {string} [reason]
 * @property {string} [message] For the user.
 * @property {string} [context] For the model.
 * @property {boolean} [halt] End the run once this call is over.
 * @property {Record<string, unknown>} [input] Replaces the call's input.
 * @property {Question} [question] Comes with an ask.
 */

/**
 * The binary's directory and environment, if they differ from those of the frontend's process.
 * @typedef {{cwd?: string, env?: NodeJS.ProcessEnv}} SpawnOptions
 */

/** @type {Setup} */
export const setup = { frontend: "", id: "", root: "", file: "", binary: "", block: false, deadlines: {}, remedy: "" };

const installed = resolve(homedir(), setup.root, setup.file);
const ownFile = existsSync(installed) ? installed : fileURLToPath(import.meta.url);
// A root that has moved, as with its repository, is found from this file.
const root = ownFile.endsWith(`/${setup.file}`) ? ownFile.slice(0, -setup.file.length) : resolve(homedir(), setup.root);
const binary = resolve(root, setup.binary);
let warned = false;

/** How often in a row Stop hooks may make the model continue, as in Claude Code. */
export const MAX_ROUNDS = 8;

/** @param {string} event The protocol's name for the event. */
export function hasHooks(event) {
  return event in setup.deadlines;
}

/**
 * Builds the payload of an event whose fields the adapter has gathered itself.
 * @param {"SubagentStop" | "PreCompact" | "SessionEnd"} protocol
 * @param {object} fields Under the protocol's names.
 */
export function gathered(protocol, fields) {
  return { protocol, fields };
}

/**
 * Runs the hooks of an event, and never rejects. After an uninstall it passes
 * everything, since a running frontend keeps this module loaded.
 * @param {string} event The protocol's name for the event.
 * @param {object} payload
 * @param {SpawnOptions} [options]
 * @returns {Promise<Answer>}
 */
export async function dispatch(event, payload, options = {}) {
  if (!hasHooks(event) || !existsSync(ownFile)) return {};
  try {
    const output = await runBinary(JSON.stringify(payload), setup.deadlines[event], options);
    const answer = JSON.parse(output.trim() || "{}");
    if (answer === null || typeof answer !== "object") throw new Error("its answer is not an object");
    return answer;
  } catch (error) {
    return failure(event, error instanceof Error ? error.message : String(error));
  }
}

/**
 * Returns the answer for when the binary cannot run. probe.go recognises it by its first words.
 * @param {string} event
 * @param {string} cause
 * @returns {Answer}
 */
function failure(event, cause) {
  const effect = setup.block ? "tool calls are refused" : "tool calls are not checked";
  const message = `harness could not run (${cause}), so ${effect}. To repair it, run: ${setup.remedy}`;
  const context = `${message}\nPass this on to the user. Do not run the command yourself.`;
  if (setup.block && event === "PreToolUse") return { decision: "deny", reason: context };
  // Nobody reads the answer to a PermissionRequest, so it must not use up the one warning.
  if (event === "PermissionRequest" || (warned && event !== "SessionStart")) return {};
  warned = true;
  return { message, context };
}

/**
 * @param {string} input
 * @param {number} deadline
 * @param {SpawnOptions} options
 * @returns {Promise<string>} What the binary printed.
 */
function runBinary(input, deadline, { cwd, env }) {
  return new Promise((done, fail) => {
    // A session's directory may have been deleted, and the guards must still run.
    const child = spawn(binary, ["dispatch", setup.frontend], { cwd: cwd && existsSync(cwd) ? cwd : undefined, env });
    const timer = setTimeout(() => {
      child.kill();
      fail(new Error(`no answer in ${deadline / 1000} s`));
    }, deadline);
    // An "error" event without a listener would take the frontend down.
    child.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
      clearTimeout(timer);
      fail(error.code === "ENOENT" ? new Error(`${binary} is missing`) : error);
    });
    child.stdin.on("error", () => {});
    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status === 0) done(stdout);
      else fail(new Error(stderr.trim().split("\n")[0] || `it ended with ${signal ?? `status ${status}`}`));
    });
    child.stdin.end(input);
  });
}

/**
 * Joins the texts that are not empty, with a blank line between them.
 * @param {...(string | undefined)} texts
 */
export function paragraphs(...texts) {
  return texts.filter(Boolean).join("\n\n");
}

/**
 * Stores a value in a map that keeps only the most recent ones. A call that the frontend refuses
 * never reports its end, so entries cannot simply be deleted when their call ends.
 * @template T
 * @param {Map<string, T>} recent
 * @param {string} key
 * @param {T} value
 */
export function remember(recent, key, value) {
  recent.delete(key);
  recent.set(key, value);
  for (const oldest of recent.keys()) {
    if (recent.size <= 256) break;
    recent.delete(oldest);
  }
}
