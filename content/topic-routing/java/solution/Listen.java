import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DeliverCallback;

public class Listen {
    public static void main(String[] args) throws Exception {
        Channel channel = Studio.connect();
        String queue = channel.queueDeclare().getQueue();
        for (String pattern : args) {
            channel.queueBind(queue, "events", pattern);
        }

        DeliverCallback onEvent = (consumerTag, message) ->
            System.out.println(message.getEnvelope().getRoutingKey() + " " + new String(message.getBody(), UTF_8));
        channel.basicConsume(queue, true, onEvent, consumerTag -> {});
        System.out.println("Listening for " + String.join(" ", args));
    }
}
