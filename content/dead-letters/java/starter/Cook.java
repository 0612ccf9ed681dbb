import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;

public class Cook {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();

        DeliverCallback onOrder = (consumerTag, message) -> {
            long tag = message.getEnvelope().getDeliveryTag();
            try {
                Kitchen.prepare(new String(message.getBody(), UTF_8));
                channel.basicAck(tag, false);
            } catch (Kitchen.NotOnMenu | Kitchen.Burnt error) {
                System.out.println(error.getMessage());
                boolean requeue = true;
                channel.basicReject(tag, requeue);
            }
        };
        channel.basicQos(1);
        channel.basicConsume("orders", false, onOrder, consumerTag -> {});
        System.out.println("Waiting for orders. Press Ctrl+C to stop.");
    }
}
