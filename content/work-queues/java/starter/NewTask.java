import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;

public class NewTask {
    public static void main(String[] args) throws Exception {
        String task = String.join(" ", args);

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("task_queue", true, false, false, null);

        channel.basicPublish("", "task_queue", null, task.getBytes(UTF_8));
        System.out.println("Queued " + task);

        channel.close();
        connection.close();
    }
}
