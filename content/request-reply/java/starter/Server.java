import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;

public class Server {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("quotes", true, false, false, null);

        DeliverCallback onRequest = (consumerTag, message) -> {
            String city = new String(message.getBody(), UTF_8);
            String price = Carriers.findPrice(city, System.out::println);
            AMQP.BasicProperties about = new AMQP.BasicProperties.Builder().type("result").build();
            channel.basicPublish("", "replies", about, price.getBytes(UTF_8));
            channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
        };
        channel.basicQos(1);
        channel.basicConsume("quotes", false, onRequest, consumerTag -> {});
        System.out.println("Waiting for requests. Press Ctrl+C to stop.");
    }
}
