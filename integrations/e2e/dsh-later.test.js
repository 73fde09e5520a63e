// Later versions of the Harness cannot be installed, so this stands in for their declared interface.

import assert from "node:assert/strict";
import { test } from "node:test";
import { entriesOf } from "../dsh/host.js";

test("a session that does not list its events is read through a handle, after a flush", async () => {
  const calls = [];
  const message = { type: "user/message", seq: 0 };
  const handle = {
    read: async () => ({ events: [message, { type: "assistant/chunk", seq: 1 }] }),
    close: async () => calls.push("close"),
  };
  const store = { open: async (id, access) => calls.push(`${access} ${id}`) && handle };
  const ctx = {
    get: (name) => ({ sessionPersistence: store })[name],
    sessions: { flush: async () => calls.push("flush") },
  };
  const session = { id: "s", header: { id: "s", version: 4 }, inheritedEventCount: 1 };

  const header = { type: "session", id: "s", version: 4, seedLength: 1 };
  assert.deepEqual(await entriesOf(ctx, { session }), [header, message]);
  assert.deepEqual(calls, ["flush", "read s", "close"]);
});
