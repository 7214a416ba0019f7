package jdk.internal.module;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jdk.internal.module.ServicesCatalog.ServiceProvider;

/** The boot layer has all of the JDK's modules. Those that the archive leaves out provide no services. */
final class ArchivedServices {
    private ArchivedServices() { }

    private static native Map<String, List<ServiceProvider>> registered(ServicesCatalog catalog);

    private static native boolean isLeftOut(String className);

    static List<ServiceProvider> findServices(ServicesCatalog catalog, String service) {
        List<ServiceProvider> all = registered(catalog).get(service);
        if (all == null) return List.of();
        List<ServiceProvider> present = new ArrayList<>();
        for (ServiceProvider provider : all) {
            if (provider.module().getLayer() != ModuleLayer.boot() || !isLeftOut(provider.providerName())) {
                present.add(provider);
            }
        }
        return present;
    }
}
