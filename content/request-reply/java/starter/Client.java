import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

public class Client {
    public static void main(String[] args) throws Exception {
        Queue<String> pending = new ConcurrentLinkedQueue<>(List.of(args));
        CountDownLatch results = new CountDownLatch(args.length);

        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("quotes", true, false, false, null);
        String replies = channel.queueDeclare("replies", true, false, false, null).getQueue();

        DeliverCallback onReply = (consumerTag, message) -> {
            String city = pending.poll();
            if (city == null) {
                return;
            }
            System.out.println(city + ": " + new String(message.getBody(), UTF_8));
            results.countDown();
        };
        channel.basicConsume(replies, true, onReply, consumerTag -> {});

        for (String city : args) {
            channel.basicPublish("", "quotes", null, city.getBytes(UTF_8));
        }

        results.await();
        connection.close();
    }
}
