import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Carriers {
    interface Report {
        void step(String text) throws IOException;
    }

    /** Takes a few seconds, and calls report as each step begins. */
    static String findPrice(String city, Report report) throws IOException {
        // Java comes with no reader of JSON, and this file is simple.
        String rates = Files.readString(Path.of("rates.json")).replaceAll("\\s", "");
        Matcher rate = Pattern.compile(Pattern.quote('"' + city + '"') + ":\\{\"euros\":(\\d+),\"seconds\":(\\d+)").matcher(rates);
        if (!rate.find()) {
            return "no service";
        }
        for (String step : List.of("asking the carriers", "comparing offers")) {
            report.step(step);
            try {
                Thread.sleep(Long.parseLong(rate.group(2)) * 500);
            } catch (InterruptedException interruption) {
                throw new IllegalStateException(interruption);
            }
        }
        return rate.group(1) + " EUR";
    }
}
