import com.rabbitmq.client.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicBoolean;

public class Recovering {
  static final Set<Integer> received = new ConcurrentSkipListSet<>();

  static void exchange(Channel channel, String name, int from, int to) throws Exception {
    for (int number = from; number <= to; number++) {
      do channel.basicPublish(name, "", null, String.valueOf(number).getBytes());
      while (!channel.waitForConfirms());
    }
    while (received.size() < to) Thread.sleep(50);
  }

  public static void main(String[] args) throws Exception {
    var name = args[0];
    var nodes = Arrays.stream(args).skip(1).map(port -> new Address("127.0.0.1", Integer.parseInt(port))).toList();
    var isFirst = new AtomicBoolean(true);
    var factory = new ConnectionFactory();
    factory.setNetworkRecoveryInterval(1000);
    AddressResolver resolver = () -> isFirst.getAndSet(false) ? nodes.subList(0, 1) : nodes;
    try (var connection = factory.newConnection(resolver)) {
      var recovered = new CountDownLatch(1);
      ((Recoverable) connection).addRecoveryListener(new RecoveryListener() {
        public void handleRecovery(Recoverable recoverable) { recovered.countDown(); }
        public void handleRecoveryStarted(Recoverable recoverable) {}
      });
      var channel = connection.createChannel();
      channel.confirmSelect();
      channel.exchangeDeclare(name, "fanout", true);
      channel.queueDeclare(name, true, false, false, Map.of("x-queue-type", "quorum"));
      channel.queueBind(name, name, "");
      channel.basicConsume(name, false, (tag, delivery) -> {
        channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
        received.add(Integer.parseInt(new String(delivery.getBody())));
      }, tag -> System.out.println("cancelled"));

      exchange(channel, name, 1, 3);
      System.out.println("ready");
      recovered.await();
      System.out.println("recovered");
      exchange(channel, name, 4, 6);
      System.out.println(received);
    }
  }
}
