import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;

public class Studio {
    static final String URI = "amqp://pipeline:reel42@localhost:5672/%2Fstudio%2Fevents";

    static Channel connect() throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(URI);
        Channel channel = factory.newConnection().createChannel();
        channel.exchangeDeclare("events", "topic", true);
        return channel;
    }
}
