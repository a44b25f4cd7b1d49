package dev.orrery.cluster.internal.sampling;

import static java.util.stream.Collectors.toMap;

import dev.orrery.cluster.internal.sampling.Types.MessageType;
import java.util.List;
import java.util.Map;

/** A node's totals at one moment. The difference of two gives the rates between them. */
public record Reading(
    long nanos,
    long deadLetters,
    Map<String, OfService> services,
    Map<MessageType, OfMessage> messages) {

  /** The lists are the counts of a {@link Histogram}. */
  public record OfService(
      long services,
      long messages,
      long failures,
      long restarts,
      long busyMillis,
      List<Long> calls,
      List<Long> waits) {
    private static final OfService NONE = of(new ServiceType(""));

    private static OfService of(ServiceType type) {
      return new OfService(
          type.services(),
          type.messages(),
          type.failures.sum(),
          type.restarts.sum(),
          type.busyMillis.sum(),
          type.calls.counts(),
          type.waits.counts());
    }
  }

  public record OfMessage(long busyMillis, long failures) {}

  static Reading of(long nanos, long deadLetters, Types types) {
    return new Reading(
        nanos,
        deadLetters,
        types.all().stream().collect(toMap(type -> type.name, OfService::of)),
        types.messages().entrySet().stream()
            .collect(
                toMap(
                    Map.Entry::getKey,
                    entry ->
                        new OfMessage(
                            entry.getValue().busyMillis().sum(),
                            entry.getValue().failures().sum()))));
  }

  /** All zero for a type that came later. */
  public OfService of(String type) {
    return services.getOrDefault(type, OfService.NONE);
  }

  public OfMessage of(MessageType type) {
    return messages.getOrDefault(type, new OfMessage(0, 0));
  }

  public double secondsSince(Reading earlier) {
    return (nanos - earlier.nanos) / 1e9;
  }
}
