package dev.orrery.cluster.internal.bus;

import com.hazelcast.cluster.MembershipEvent;
import dev.orrery.cluster.internal.membership.Membership;
import dev.orrery.cluster.internal.settings.Endpoint;
import io.vertx.core.Completable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.spi.cluster.NodeInfo;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.core.spi.cluster.RegistrationListener;
import io.vertx.core.spi.cluster.RegistrationUpdateEvent;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Routes the links' frames without Hazelcast's maps, whose entries go missing when members die
 * together or merge, and which Vert.x caches for ever. A link's bus address spells out the
 * endpoint, and also serves as a node id, so a link shares no connection with the application's own
 * traffic.
 */
final class BusRouting extends HazelcastClusterManager {
  private static final String PREFIX = "__orrery.link@";
  private static final int POLL_MILLIS = 10;
  private static final int LEAVE_POLLS = 300;

  private final AtomicInteger cleanUps = new AtomicInteger();
  private final Promise<Context> busContext = Promise.promise();
  private final Membership membership;
  private final Runnable beforeListening;
  private volatile boolean leaving;
  private volatile @Nullable RegistrationListener routeCache;
  private volatile Function<Endpoint, Future<?>> dial = endpoint -> Future.succeededFuture();

  BusRouting(Membership membership, Runnable beforeListening) {
    super(membership.hazelcast());
    this.membership = membership;
    this.beforeListening = beforeListening;
  }

  static String address(Endpoint bus) {
    return PREFIX + bus;
  }

  /** The context that reads the bus's sockets. */
  Future<Context> busContext() {
    return busContext.future();
  }

  /** Makes the bus wait for this before each connection that it opens for a link. */
  void beforeConnecting(Function<Endpoint, Future<?>> dial) {
    this.dial = dial;
  }

  /** Makes the bus drop the route that it has cached for that endpoint. */
  void forget(Endpoint bus) {
    Objects.requireNonNull(routeCache)
        .registrationsUpdated(new RegistrationUpdateEvent(address(bus), List.of()));
  }

  @Override
  public void join(Completable<Void> promise) {
    super.join(
        (result, failure) -> {
          beforeListening.run();
          promise.complete(null, failure);
        });
  }

  @Override
  public void memberRemoved(MembershipEvent event) {
    if (!leaving) {
      cleanUps.incrementAndGet();
      super.memberRemoved(event);
    }
  }

  /** Learns when the maps have been cleaned of a member, which nothing else tells. */
  @Override
  public void registrationListener(RegistrationListener bus) {
    routeCache = bus;
    super.registrationListener(
        new RegistrationListener() {
          @Override
          public void registrationsUpdated(RegistrationUpdateEvent event) {
            bus.registrationsUpdated(event);
          }

          @Override
          public void registrationsLost() {
            cleanUps.updateAndGet(running -> Math.max(0, running - 1));
            bus.registrationsLost();
          }

          @Override
          public boolean wantsUpdatesFor(String address) {
            return bus.wantsUpdatesFor(address);
          }
        });
  }

  /** Gives a clean-up a moment to end, since leaving interrupts it and then logs an error. */
  @Override
  public void leave(Completable<Void> promise) {
    leaving = true;
    leaveWithin(LEAVE_POLLS, promise);
  }

  /** The bus calls this on its own context, as soon as it listens. */
  @Override
  public void setNodeInfo(NodeInfo info, Completable<Void> promise) {
    busContext.tryComplete(Vertx.currentContext());
    // Nothing here reads the map that this writes to, so the start does not wait for it.
    super.setNodeInfo(info, (result, failure) -> {});
    promise.succeed();
  }

  @Override
  public void getNodeInfo(String nodeId, Completable<NodeInfo> promise) {
    if (nodeId.startsWith(PREFIX)) {
      Endpoint bus = Endpoint.parse(nodeId.substring(PREFIX.length()));
      dial.apply(bus).map(info(bus)).onComplete(promise);
      return;
    }
    membership.members().stream()
        .filter(member -> Membership.vertxId(member.id()).equals(nodeId))
        .findAny()
        .ifPresentOrElse(
            member -> promise.succeed(info(member.bus())),
            () -> promise.fail(nodeId + " is not a member of the cluster"));
  }

  @Override
  public void getRegistrations(String address, Completable<List<RegistrationInfo>> promise) {
    if (address.startsWith(PREFIX)) {
      promise.succeed(List.of(new RegistrationInfo(address, 0, false)));
    } else {
      super.getRegistrations(address, promise);
    }
  }

  @Override
  public void addRegistration(String address, RegistrationInfo info, Completable<Void> promise) {
    if (address.startsWith(PREFIX)) {
      promise.succeed();
    } else {
      super.addRegistration(address, info, promise);
    }
  }

  @Override
  public void removeRegistration(String address, RegistrationInfo info, Completable<Void> promise) {
    if (address.startsWith(PREFIX)) {
      promise.succeed();
    } else {
      super.removeRegistration(address, info, promise);
    }
  }

  private void leaveWithin(int polls, Completable<Void> promise) {
    if (cleanUps.get() == 0 || polls == 0) {
      super.leave(promise);
    } else {
      CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(() -> leaveWithin(polls - 1, promise));
    }
  }

  private static NodeInfo info(Endpoint bus) {
    return new NodeInfo(bus.host(), bus.port(), null);
  }
}
