package dev.orrery.cluster.internal.sampling;

import dev.orrery.internal.address.Address;
import dev.orrery.internal.message.Target;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Sorts services and messages into a bounded number of types. An entity's type is its key's name.
 * Any other service's is its protocol, which a caller on another node knows too; but a protocol of
 * the JDK's, such as String, says little, so then it is the service's class. For any thread.
 */
public final class Types {
  public static final String OTHER = "(other)";
  private static final String OWN = "(orrery)";
  static final int MAX_SERVICE_TYPES = 100;
  static final int MAX_MESSAGE_TYPES = 500;
  private static final int MAX_NAME = 120;

  /** A class of message, as one type of service handles it. */
  public record MessageType(String type, String message) {}

  record MessageTotals(LongAdder busyMillis, LongAdder failures) {}

  private final Map<String, ServiceType> services = new ConcurrentHashMap<>();
  private final Map<MessageType, MessageTotals> messages = new ConcurrentHashMap<>();
  private final ClassValue<String> names =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          if (isInternal(type)) {
            return OWN;
          }
          String name = type.getName().replaceFirst("\\$\\$Lambda.*", "");
          return name.substring(name.lastIndexOf('.') + 1).replace('$', '.');
        }
      };

  public Collection<ServiceType> all() {
    return services.values();
  }

  /** The type of a service, or of whatever a handle leads to. */
  ServiceType of(Target<?> target) {
    if (target instanceof Cell<?> cell) {
      ServiceView view = new ServiceView(cell);
      String entityType = view.entityType();
      if (entityType != null) {
        return named(entityType);
      }
      boolean ofJdk = cell.protocol().getClassLoader() == null;
      return named(names.get(ofJdk ? view.type() : cell.protocol()));
    }
    return named(
        target.address() instanceof Address.Entity entity
            ? entity.type()
            : names.get(target.protocol()));
  }

  /** Its name may change in any release, so no dashboard should come to rely on it. */
  private static boolean isInternal(Class<?> type) {
    String home = type.getPackageName();
    return home.startsWith("dev.orrery.internal.")
        || (home.equals("dev.orrery.durable") && !Modifier.isPublic(type.getModifiers()));
  }

  private ServiceType named(String given) {
    String name = given.length() > MAX_NAME ? given.substring(0, MAX_NAME) : given;
    ServiceType known = services.get(name);
    if (known == null && services.size() > MAX_SERVICE_TYPES) {
      known = services.get(OTHER);
    }
    return known != null ? known : add(name);
  }

  MessageTotals of(ServiceType type, String message) {
    MessageType key = new MessageType(type.name, message);
    synchronized (messages) {
      boolean fits = messages.size() < MAX_MESSAGE_TYPES || messages.containsKey(key);
      return messages.computeIfAbsent(
          fits ? key : new MessageType(OTHER, OTHER),
          first -> new MessageTotals(new LongAdder(), new LongAdder()));
    }
  }

  Map<MessageType, MessageTotals> messages() {
    return messages;
  }

  private synchronized ServiceType add(String name) {
    boolean fits = services.size() < MAX_SERVICE_TYPES || services.containsKey(name);
    return services.computeIfAbsent(fits ? name : OTHER, ServiceType::new);
  }
}
