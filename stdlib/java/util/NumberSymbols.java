package java.util;

import java.text.DecimalFormatSymbols;

/**
 * The digits and separators that {@link Formatter} prints. Finding them takes the whole machinery of locale providers
 * and resource bundles, so those of the locales that java.base itself has are found at build time.
 */
final class NumberSymbols {
    private static final class Prepared {
        static final DecimalFormatSymbols[] ALL = {
            DecimalFormatSymbols.getInstance(Locale.US),
            DecimalFormatSymbols.getInstance(Locale.ENGLISH),
            DecimalFormatSymbols.getInstance(Locale.ROOT),
        };
    }

    private static DecimalFormatSymbols latest;

    private NumberSymbols() {}

    private static DecimalFormatSymbols find(Locale locale) {
        if (System.getProperty("java.locale.providers") == null) {
            for (DecimalFormatSymbols symbols : Prepared.ALL) {
                if (symbols.getLocale().equals(locale)) return symbols;
            }
        }
        return DecimalFormatSymbols.getInstance(locale);
    }

    /** Replaces the method of {@code Formatter}, which only reads the result. */
    static DecimalFormatSymbols getDecimalFormatSymbols(Locale locale) {
        DecimalFormatSymbols symbols = latest;
        if (symbols == null || !symbols.getLocale().equals(locale)) latest = symbols = find(locale);
        return symbols;
    }
}
