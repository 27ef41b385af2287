import { DebugClient } from "@vscode/debugadapter-testsupport";
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { SCHRODIE, TOUR } from "./paths";

test("VS Code's test client debugs the tour", async (context) => {
  const client = new DebugClient(SCHRODIE, "dap", "schrodie");
  client.defaultTimeout = 60_000;
  await client.start();
  context.after(() => client.stop());

  const path = `${TOUR}/tour.schrodie`;
  const line = readFileSync(path, "utf8").split("\n").findIndex((text) => text.includes("(CHOOSE) NEXT")) + 1;
  const sources = readdirSync(TOUR).filter((name) => name.endsWith(".schrodie"));
  const program = sources.sort().map((name) => `${TOUR}/${name}`);
  await client.hitBreakpoint({ program }, { path, line });
  assert.equal((await client.evaluateRequest({ expression: ".20" })).body.result, "29 (0x1d, 0b11101)");

  await Promise.all([client.nextRequest({ threadId: 1 }), client.assertStoppedLocation("step", { path, line: line + 1 })]);
  await client.setBreakpointsRequest({ source: { path }, breakpoints: [] });
  await Promise.all([
    client.continueRequest({ threadId: 1 }),
    client.assertOutput("stdout", "39\n56\n62\n"),
    client.waitForEvent("terminated"),
  ]);
});
