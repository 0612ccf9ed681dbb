import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class Client {
    public static void main(String[] args) throws Exception {
        Map<String, String> pending = new ConcurrentHashMap<>();
        CountDownLatch results = new CountDownLatch(args.length);

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("quotes", true, false, false, null);
        String replies = channel.queueDeclare().getQueue();

        DeliverCallback onReply = (consumerTag, message) -> {
            String id = String.valueOf(message.getProperties().getCorrelationId());
            String city = pending.get(id);
            if (city == null) {
                return;
            }
            System.out.println(city + ": " + new String(message.getBody(), UTF_8));
            if ("result".equals(message.getProperties().getType())) {
                pending.remove(id);
                results.countDown();
            }
        };
        channel.basicConsume(replies, true, onReply, consumerTag -> {});

        for (String city : args) {
            String id = UUID.randomUUID().toString();
            pending.put(id, city);
            AMQP.BasicProperties about = new AMQP.BasicProperties.Builder()
                .replyTo(replies)
                .correlationId(id)
                .build();
            channel.basicPublish("", "quotes", about, city.getBytes(UTF_8));
        }

        results.await(10, TimeUnit.SECONDS);
        connection.close();

        pending.values().forEach(city -> System.out.println(city + ": Timed out"));
        System.exit(pending.isEmpty() ? 0 : 1);
    }
}
