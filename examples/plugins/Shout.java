import java.util.Locale;

/** A plugin for Host. */
public class Shout implements Host.Filter {
    @Override
    public String apply(String text) {
        return text.toUpperCase(Locale.ROOT) + "!";
    }
}
