package dev.orrery.spring.internal;

import dev.orrery.cluster.Cluster;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;

/** What Actuator's probes ask: the application's own states, unless the node objects. */
final class NodeAvailability extends ApplicationAvailabilityBean {
  private final Cluster cluster;

  NodeAvailability(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public <S extends AvailabilityState> @Nullable AvailabilityChangeEvent<S> getLastChangeEvent(
      Class<S> type) {
    Optional<AvailabilityState> objection =
        type == ReadinessState.class
            ? cluster.whyNotReady().map(why -> ReadinessState.REFUSING_TRAFFIC)
            : cluster.whyNotAlive().map(why -> LivenessState.BROKEN);
    return objection.filter(type::isInstance).isPresent()
        ? new AvailabilityChangeEvent<>(cluster, type.cast(objection.get()))
        : super.getLastChangeEvent(type);
  }
}
