package dev.orrery.cluster.internal.bus;

import dev.orrery.cluster.internal.settings.Tls;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import java.lang.reflect.Field;

/**
 * Gives the bus new certificates, for the connections that it makes and takes from then on. It has
 * no method for that, and it copies its options as JSON, which drops any key manager that could
 * reload. So this reaches for its server and client, whose own methods for it are public.
 */
final class BusTls {
  private BusTls() {}

  static Future<?> install(Tls tls, EventBusOptions given, EventBus bus, NetClient trials) {
    EventBusOptions options =
        new EventBusOptions(given).setKeyCertOptions(tls.identity()).setTrustOptions(tls.trust());
    ClientSSLOptions client = BusOptions.client(options).getSslOptions();
    try {
      return Future.all(
          field(bus, "server", NetServer.class)
              .updateSSLOptions(new NetServerOptions(options.toJson()).getSslOptions(), true),
          field(bus, "client", NetClient.class).updateSSLOptions(client, true),
          trials.updateSSLOptions(client, true));
    } catch (ReflectiveOperationException e) {
      return Future.failedFuture("this version of Vert.x cannot reload the bus's TLS: " + e);
    }
  }

  private static <T> T field(EventBus bus, String name, Class<T> type)
      throws ReflectiveOperationException {
    Field field = bus.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return type.cast(field.get(bus));
  }
}
