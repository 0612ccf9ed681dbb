import { listenAmqp } from "../../cli/broker/amqp-server";
import { listenUi } from "../../cli/broker/ui-server";
import { Watcher } from "../../cli/broker/watcher";
import { rabbitmqctl } from "../../sandbox/admin/rabbitmqctl";
import { Broker } from "../../sandbox/broker/broker";
import { NODE_NAME } from "../../sandbox/broker";
import { wallClock } from "../../sandbox/host/shared/wall-clock";
import { Random } from "../../sandbox/time/random";
import type { RealRabbit } from "../support/rabbitmq";

export type Target = Omit<RealRabbit, "pid">;
export type Simulator = Target & { broker: Broker };

/** What `warren broker` starts, in this process and in the shape of a real RabbitMQ. */
export async function startSimulator(): Promise<Simulator> {
  const broker = new Broker({ clock: wallClock, random: new Random(1) });
  const amqp = await listenAmqp(broker);
  const ui = await listenUi(broker, new Watcher(broker), { port: 0 }, amqp.port);
  return {
    broker,
    port: amqp.port,
    url: `amqp://guest:guest@127.0.0.1:${amqp.port}`,
    managementUrl: `http://127.0.0.1:${ui.port}`,
    nodeName: NODE_NAME,
    rabbitmqctl: async (...args) => rabbitmqctl(broker.nodes[0]!, args),
    stop: () => amqp.close().then(() => ui.close()),
  };
}
