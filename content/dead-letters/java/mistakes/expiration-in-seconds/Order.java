import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;

public class Order {
    public static void main(String[] args) throws Exception {
        String order = args[0];
        Integer seconds = args.length > 1 ? Integer.valueOf(args[1]) : null;

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();

        AMQP.BasicProperties.Builder properties = new AMQP.BasicProperties.Builder().deliveryMode(2);
        if (seconds != null) {
            properties.expiration(String.valueOf(seconds));
        }
        channel.basicPublish("", "orders", properties.build(), order.getBytes(UTF_8));
        System.out.println("Ordered " + order);

        channel.close();
        connection.close();
    }
}
