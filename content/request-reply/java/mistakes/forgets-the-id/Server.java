import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;
import java.io.IOException;

public class Server {
    public static void main(String[] args) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("localhost");
        Connection connection = factory.newConnection();
        Channel channel = connection.createChannel();
        channel.queueDeclare("quotes", true, false, false, null);

        DeliverCallback onRequest = (consumerTag, message) -> {
            String city = new String(message.getBody(), UTF_8);
            AMQP.BasicProperties request = message.getProperties();
            if (request.getReplyTo() != null) {
                String price = Carriers.findPrice(city, step -> reply(channel, request, "progress", step));
                reply(channel, request, "result", price);
            }
            channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
        };
        channel.basicQos(1);
        channel.basicConsume("quotes", false, onRequest, consumerTag -> {});
        System.out.println("Waiting for requests. Press Ctrl+C to stop.");
    }

    static void reply(Channel channel, AMQP.BasicProperties request, String type, String text) throws IOException {
        AMQP.BasicProperties about = new AMQP.BasicProperties.Builder()
            .type(type)
            .build();
        channel.basicPublish("", request.getReplyTo(), about, text.getBytes(UTF_8));
    }
}
