import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;

public class Worker {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("task_queue", true, false, false, null);

        DeliverCallback onTask = (consumerTag, message) -> {
            String task = new String(message.getBody(), UTF_8);
            System.out.println("Working on " + task);
            work(task);
            System.out.println("Done " + task);
            channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
        };
        boolean autoAck = false;
        channel.basicQos(1);
        channel.basicConsume("task_queue", autoAck, onTask, consumerTag -> {});
        System.out.println("Waiting for tasks. Press Ctrl+C to stop.");
    }

    static void work(String task) {
        try {
            Thread.sleep(1000 * task.chars().filter(letter -> letter == '.').count());
        } catch (InterruptedException interruption) {
            throw new IllegalStateException(interruption);
        }
    }
}
