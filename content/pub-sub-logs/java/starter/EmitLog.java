import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;

public class EmitLog {
    public static void main(String[] args) throws Exception {
        String line = String.join(" ", args);

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("all_logs", true, false, false, null);

        channel.basicPublish("", "all_logs", null, line.getBytes(UTF_8));
        System.out.println("Logged " + line);

        channel.close();
        connection.close();
    }
}
