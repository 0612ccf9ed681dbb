import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.util.HashMap;
import java.util.Map;

public class Setup {
    public static void main(String[] args) throws Exception {
        Map<String, Object> rules = new HashMap<>();
        rules.put("x-queue-type", "quorum");
        rules.put("x-dead-letter-exchange", "");
        rules.put("x-dead-letter-routing-key", "dead_orders");
        rules.put("x-message-ttl", 30_000);
        rules.put("x-max-length", 5);
        rules.put("x-delivery-limit", 3);

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();

        channel.queueDeclare("dead_orders", true, false, false, null);
        channel.queueDeclare("orders", true, false, false, rules);
        System.out.println("The queues are ready.");

        connection.close();
    }
}
