import java.util.List;

public class Kitchen {
    static final List<String> MENU = List.of("pizza", "soup", "salad", "souffle");

    /** Trying again will not help. */
    static class NotOnMenu extends Exception {
        NotOnMenu(String message) {
            super(message);
        }
    }

    /** Another try might go better. */
    static class Burnt extends Exception {
        Burnt(String message) {
            super(message);
        }
    }

    /** An order starts with its dish, as in "soup for Ada". */
    static void prepare(String order) throws NotOnMenu, Burnt {
        try {
            Thread.sleep(1000);
        } catch (InterruptedException interruption) {
            throw new IllegalStateException(interruption);
        }
        String dish = order.split(" ")[0];
        if (!MENU.contains(dish)) {
            throw new NotOnMenu("We do not serve " + dish);
        }
        if (dish.equals("souffle")) {
            throw new Burnt("The souffle is burnt");
        }
        System.out.println("Served " + order);
    }
}
