// The baseline's server: Colyseus rooms with no AI, in which every entity moves on every tick.
// clients.mjs starts it as `room.mjs PEERS ENTITIES`, and asks it for its counters.
import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [peers, entityCount] = process.argv.slice(2).map(Number);
const Entity = schema({ x: t.float32(), z: t.float32(), yaw: t.float32(), hp: t.uint16() });
const World = schema({ tick: t.uint32(), entities: t.map(Entity) });
const counted = { ticks: 0, inputs: 0 };

class Yard extends Room {
  maxClients = peers;
  walkers = [];

  onCreate() {
    this.state = Object.assign(new World(), { tick: 0 });
    for (let id = 0; id < entityCount; id++) {
      this.walkers.push(Object.assign(new Entity(), { x: id, z: id, yaw: id, hp: 100 }));
      this.state.entities.set(String(id), this.walkers[id]);
    }
    this.patchRate = 1000 / 20;
    this.setSimulationInterval((elapsedMs) => this.walk(elapsedMs), 1000 / 30);
    this.onMessage("i", (client, input) => {
      client.userData = input;
      counted.inputs++;
    });
  }

  walk(elapsedMs) {
    const metres = (4 * elapsedMs) / 1000;
    for (const walker of this.walkers) {
      walker.yaw = (walker.yaw + 0.03) % (2 * Math.PI);
      walker.x += metres * Math.cos(walker.yaw);
      walker.z += metres * Math.sin(walker.yaw);
    }
    this.state.tick++;
    counted.ticks++;
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("yard", Yard);
await server.listen(0, "127.0.0.1");

process.on("disconnect", () => process.exit());
process.on("message", () => {
  const sockets = [...transport.wss.clients].map((client) => client._socket);
  const { user, system } = process.cpuUsage();
  process.send({
    ...counted,
    seconds: performance.now() / 1000,
    cpuMs: (user + system) / 1000,
    bytesDown: sockets.reduce((sum, socket) => sum + socket.bytesWritten, 0),
    connections: sockets.length,
  });
});
process.send(transport.server.address().port);
