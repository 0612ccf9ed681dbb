import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;
import java.util.List;
import java.util.Map;

public class Inspector {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();

        DeliverCallback onDeadLetter = (consumerTag, message) -> {
            String order = new String(message.getBody(), UTF_8);
            List<?> deaths = (List<?>) message.getProperties().getHeaders().get("x-death");
            Map<?, ?> death = (Map<?, ?>) deaths.get(0);
            System.out.println(order + ": " + death.get("reason") + " in " + death.get("queue"));
            channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
        };
        channel.basicQos(10);
        channel.basicConsume("dead_orders", false, onDeadLetter, consumerTag -> {});
        System.out.println("Waiting for dead letters. Press Ctrl+C to stop.");
    }
}
