import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;

public class Send {
    public static void main(String[] args) throws Exception {
        String body = args.length > 0 ? args[0] : "Hello, world";

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("hello", true, false, false, null);

        channel.basicPublish("", "hello", null, body.getBytes(UTF_8));
        System.out.println("Sent " + body);

        channel.close();
        connection.close();
    }
}
