import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.Channel;
import java.util.Locale;

public class Announce {
    public static void main(String[] args) throws Exception {
        String site = args[0];
        String event = args[1];
        String project = args.length > 2 ? args[2] : null;

        String words = event.toLowerCase(Locale.ROOT).split("_", 2)[1].replace('_', '.');
        String key = project == null ? site + "." + words : String.join(".", site, project, words);

        Channel channel = Studio.connect();
        channel.basicPublish("events", key, null, String.join(" ", args).getBytes(UTF_8));
        System.out.println("Announced " + key);

        channel.close();
        channel.getConnection().close();
    }
}
