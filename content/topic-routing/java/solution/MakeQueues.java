import com.rabbitmq.client.Channel;
import java.io.IOException;

public class MakeQueues {
    public static void main(String[] args) throws Exception {
        Channel channel = Studio.connect();

        subscribe(channel, "asset_changes", "#.asset.change");
        subscribe(channel, "project_abc", "*.abc.#");
        for (String site : args) {
            subscribe(channel, "site_" + site, site + ".#");
        }

        channel.getConnection().close();
    }

    static void subscribe(Channel channel, String queue, String pattern) throws IOException {
        channel.queueDeclare(queue, true, false, false, null);
        channel.queueBind(queue, "events", pattern);
        System.out.println(queue + " gets " + pattern);
    }
}
