// Loads room.mjs over loopback as `packraid load sessions` loads packraid, and prints a line of JSON.
// Usage: node clients.mjs ROOMS PEERS ENTITIES SECONDS
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";

const [rooms, peers, entities, seconds] = process.argv.slice(2).map(Number);
const WARM_UP_S = 5;
const LEAST_DELIVERED = 0.95;
const PHASES = 30; // Clients are not in step: each sends at one of these moments of a tick.

function giveUp(why) {
  console.error(why);
  process.exit(2);
}

async function joinAll(port) {
  const client = new Client(`ws://127.0.0.1:${port}`);
  const seats = [];
  for (let room = 0; room < rooms; room++) {
    const owner = await client.create("yard");
    seats.push(owner);
    for (let peer = 1; peer < peers; peer++) seats.push(await client.joinById(owner.roomId));
  }
  return seats;
}

async function sendInputs(seats) {
  const began = performance.now();
  for (let step = 0; ; step++) {
    const early = began + (step * 1000) / (30 * PHASES) - performance.now();
    if (early > 0) await sleep(early);
    for (let i = step % PHASES; i < seats.length; i += PHASES) seats[i].send("i", [step, 0.7, -0.7, 1]);
  }
}

setTimeout(giveUp, (WARM_UP_S + seconds + 60) * 1000, "the Colyseus baseline timed out");
const server = fork(new URL("room.mjs", import.meta.url), [peers, entities], {
  env: { NODE_ENV: "production" },
  stdio: ["ignore", 2, 2, "ipc"],
});
server.on("exit", () => giveUp("the Colyseus server exited"));
const seats = await joinAll((await once(server, "message"))[0]);

let patches = 0;
seats.forEach((seat, index) => {
  // If all rooms decoded their patches, this process would be the limit and not the server.
  if (index >= peers) seat.serializer.patch = () => {};
  seat.onStateChange(() => patches++);
});
sendInputs(seats);

async function readAfter(waitS) {
  await sleep(waitS * 1000);
  server.send("read");
  return { ...(await once(server, "message"))[0], patches };
}
const before = await readAfter(WARM_UP_S);
const after = await readAfter(seconds);
const rate = (key, sharers) => (after[key] - before[key]) / (after.seconds - before.seconds) / sharers;

const problems = [
  ["ticks", rooms, 30],
  ["patches", seats.length, 20],
  ["inputs", seats.length, 30],
]
  .filter(([key, sharers, wanted]) => rate(key, sharers) < LEAST_DELIVERED * wanted)
  .map(([key, sharers, wanted]) => `${key} a second were ${rate(key, sharers).toFixed(1)}, and not ${wanted}`);
if (after.connections !== seats.length) problems.push("clients lost their connections");
if (seats[0].state.entities.size !== entities) problems.push("a client's state lacks entities");

console.log(
  JSON.stringify({
    problems,
    cpu_ms_per_room_s: rate("cpuMs", rooms),
    down_bytes_per_peer_s: rate("bytesDown", seats.length),
  }),
);
process.exit();
