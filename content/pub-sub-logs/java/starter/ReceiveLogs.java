import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;

public class ReceiveLogs {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();

        String queue = "all_logs";
        channel.queueDeclare(queue, true, false, false, null);

        DeliverCallback onLog = (consumerTag, message) -> System.out.println(new String(message.getBody(), UTF_8));
        channel.basicConsume(queue, true, onLog, consumerTag -> {});
        System.out.println("Waiting for logs. Press Ctrl+C to stop.");
    }
}
