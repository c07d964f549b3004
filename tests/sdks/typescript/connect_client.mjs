// Connect's own clients against the web port. tests/e2e/with_npm_clients.py starts the server and runs this.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import test from "node:test";

import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import * as node from "@connectrpc/connect-node";
import * as web from "@connectrpc/connect-web";

const { WEB_URL, DESCRIPTORS, PLAYER_TOKEN } = process.env;
const types = createFileRegistry(fromBinary(FileDescriptorSetSchema, readFileSync(DESCRIPTORS)));
const asPlayer = { headers: { authorization: `Bearer ${PLAYER_TOKEN}` }, timeoutMs: 60_000 };

const overNode = (options) => node.createConnectTransport({ baseUrl: WEB_URL, httpVersion: "1.1", ...options });
const overFetch = (options) => web.createConnectTransport({ baseUrl: WEB_URL, ...options });
const transports = {
  "connect-node, JSON": overNode({ useBinaryFormat: false }),
  "connect-node, protobuf": overNode({ useBinaryFormat: true }),
  "connect-node, gzip": overNode({ sendCompression: node.compressionGzip, compressMinBytes: 1 }),
  "connect-web, JSON": overFetch({ useBinaryFormat: false }),
  "connect-web, protobuf": overFetch({ useBinaryFormat: true }),
};

/** Checks that a call fails with this code, and with this reason in all three places. Returns the message. */
async function refusal(call, code, reason) {
  const error = await call.then(
    () => assert.fail(`the call did not fail with ${reason}`),
    (thrown) => ConnectError.from(thrown),
  );
  assert.equal(error.code, code, error.message);
  assert.equal(error.metadata.get("packraid-reason"), reason);
  assert.ok(error.rawMessage.startsWith(`${reason}: `));
  const [detail] = error.findDetails(types.getMessage("packraid.v1.CallFailure.Detail"));
  assert.deepEqual([detail.code, detail.reason], [code, reason]);
  return detail.message;
}

for (const [name, transport] of Object.entries(transports)) {
  const [raids, sessions, tools] = ["Raid", "Session", "Console"].map((service) =>
    createClient(types.getService(`packraid.v1.${service}Service`), transport),
  );

  test(`${name}: a change is made once, and can be read back`, async () => {
    const made = await raids.createHideout({ requestId: "the same each time", hideoutId: "Zoé" }, asPlayer);
    const read = await raids.getHideout({ hideoutId: "Zoé" }, asPlayer);
    assert.ok(made.raccoons.length > 0);
    assert.deepEqual(read.raccoons, made.raccoons);
  });

  test(`${name}: a session's reply names the web port`, async () => {
    const session = await sessions.createSession({ requestId: randomUUID() }, asPlayer);
    assert.equal(session.webAddress, new URL(WEB_URL).host);
  });

  test(`${name}: errors keep their code and reason`, async () => {
    await refusal(raids.getClock({}), Code.Unauthenticated, "NO_TOKEN");
    await refusal(raids.getHideout({ hideoutId: "den" }, asPlayer), Code.PermissionDenied, "NOT_YOURS");
    const again = raids.createHideout({ requestId: randomUUID(), hideoutId: "Zoé" }, asPlayer);
    assert.match(await refusal(again, Code.AlreadyExists, "HIDEOUT_EXISTS"), /Zoé/);
    await refusal(raids.getRaid({ hideoutId: "Zoé", raidId: "raid-9" }, asPlayer), Code.NotFound, "RAID_NOT_FOUND");
    const huge = raids.getHideout({ hideoutId: "x".repeat(300_000) }, asPlayer);
    await refusal(huge, Code.ResourceExhausted, "MESSAGE_TOO_LARGE");
    await refusal(tools.listSessions({}, asPlayer), Code.Unimplemented, "UNKNOWN_METHOD");
  });

  test(`${name}: a stream is sent to the WebSocket route`, async () => {
    const first = raids.watchEvents({ hideoutId: "Zoé" }, asPlayer)[Symbol.asyncIterator]().next();
    assert.match(await refusal(first, Code.Unimplemented, "NOT_UNARY"), /\/ws\/packraid.v1.RaidService\/WatchEvents/);
  });
}
