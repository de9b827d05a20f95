// Plays oh-my-pi and its user against an installed extension, whose path is the argument.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const handlers = new Map();
const commands = new Map();
const { default: extension } = await import(pathToFileURL(process.argv[2]).href);
extension({ on: handlers.set.bind(handlers), registerCommand: commands.set.bind(commands), sendMessage() {} });

/** Starts a session whose user answers each dialog with what decide returns. */
async function session(decide) {
  const user = { dialogs: 0, open: 0, mostOpen: 0, notices: [] };
  const ui = {
    async select() {
      user.dialogs++;
      user.mostOpen = Math.max(user.mostOpen, ++user.open);
      const choice = await decide(user);
      user.open--;
      return choice;
    },
    notify: (text) => user.notices.push(text),
  };
  const ctx = { cwd: process.cwd(), hasUI: true, mode: "tui", ui, sessionManager: { getSessionId: () => "s" } };
  await handlers.get("session_start")({}, ctx);
  return Object.assign(user, {
    async runs(command) {
      const result = await handlers.get("tool_call")({ type: "tool_call", toolName: "bash", input: { command } }, ctx);
      return !result?.block;
    },
    types: (text) => handlers.get("input")({ text }),
    guardrail: (word) => commands.get("guardrail").handler(word, ctx),
  });
}

const PUBLISH = "npm publish";

test("a grant covers the same call until the next input or a revoke", async () => {
  const user = await session(() => "Approve");
  const steps = [
    [() => {}, PUBLISH, 1],
    [() => {}, PUBLISH, 1],
    [() => {}, "cargo publish", 2],
    [() => user.types("go on"), PUBLISH, 3],
    [() => user.guardrail("revoke"), PUBLISH, 4],
    [() => user.guardrail("on"), PUBLISH, 5],
  ];
  for (const [act, command, dialogs] of steps) {
    act();
    assert.ok(await user.runs(command));
    assert.equal(user.dialogs, dialogs);
  }
});

test("a delete is asked about each time", async () => {
  const user = await session(() => "Approve");
  await user.runs("rm ~/notes.txt");
  await user.runs("rm ~/notes.txt");
  assert.equal(user.dialogs, 2);
});

test("dialogs come one at a time", async () => {
  const user = await session(() => setTimeout(200, "Deny"));
  assert.deepEqual(await Promise.all([PUBLISH, "cargo publish"].map(user.runs)), [false, false]);
  assert.deepEqual([user.dialogs, user.mostOpen], [2, 1]);
});

test("a cancelled dialog refuses, and so does one that new input overtakes", async () => {
  assert.equal(await (await session(() => undefined)).runs(PUBLISH), false);
  const hasty = await session((user) => user.types("stop") ?? "Approve");
  assert.equal(await hasty.runs(PUBLISH), false);
});

test("off lifts the asks, and not the catastrophic set", async () => {
  const user = await session(() => "Deny");
  user.guardrail("off");
  assert.deepEqual([await user.runs(PUBLISH), await user.runs("rm -rf ~"), user.dialogs], [true, false, 0]);
  user.guardrail("on");
  assert.equal(await user.runs(PUBLISH), false);
  assert.match(user.notices.at(-1), /Guardrail is on. Calls: 2 checked, 1 refused/);
});
