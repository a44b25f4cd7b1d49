package dev.orrery;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How to start a service. Immutable: each refinement returns a new spec.
 *
 * @param <M> the protocol
 */
public final class Spec<M> {
  private static final int UNBOUNDED = 0;

  private final Class<M> protocol;
  private final Supplier<? extends Service<M>> factory;
  private final @Nullable Key<M> key;
  private final @Nullable Dispatcher dispatcher;
  private final int capacity;
  private final Supervision supervision;
  private final boolean skipsExpiredCalls;

  private Spec(
      Class<M> protocol,
      Supplier<? extends Service<M>> factory,
      @Nullable Key<M> key,
      @Nullable Dispatcher dispatcher,
      int capacity,
      Supervision supervision,
      boolean skipsExpiredCalls) {
    this.skipsExpiredCalls = skipsExpiredCalls;
    this.protocol = requireNonNull(protocol, "protocol");
    this.factory = requireNonNull(factory, "factory");
    this.key = key;
    this.dispatcher = dispatcher;
    this.capacity = capacity;
    this.supervision = requireNonNull(supervision, "supervision");
  }

  /**
   * An unnamed service with an unbounded mailbox that restarts when it fails.
   *
   * @param factory makes a fresh instance: first on the spawning thread, then at each restart
   */
  public static <M> Spec<M> of(Class<M> protocol, Supplier<? extends Service<M>> factory) {
    return new Spec<>(protocol, factory, null, null, UNBOUNDED, Supervision.restart(), false);
  }

  /** Lets {@link Node#lookup} find the service from every node, until it stops. */
  public Spec<M> named(Key<M> key) {
    return new Spec<>(
        protocol,
        factory,
        requireNonNull(key),
        dispatcher,
        capacity,
        supervision,
        skipsExpiredCalls);
  }

  /** Runs the service there, whatever {@link Service#dispatcher()} says. */
  public Spec<M> on(Dispatcher dispatcher) {
    return new Spec<>(
        protocol,
        factory,
        key,
        requireNonNull(dispatcher),
        capacity,
        supervision,
        skipsExpiredCalls);
  }

  /**
   * Bounds the messages that wait in the mailbox, not counting the one being handled.
   *
   * @throws IllegalArgumentException if the capacity is below 1
   */
  public Spec<M> mailbox(int capacity) {
    if (capacity < 1) {
      throw new IllegalArgumentException("A mailbox's capacity must be 1 or more, not " + capacity);
    }
    return new Spec<>(protocol, factory, key, dispatcher, capacity, supervision, skipsExpiredCalls);
  }

  /** Says what happens when the service throws. */
  public Spec<M> supervised(Supervision supervision) {
    return new Spec<>(protocol, factory, key, dispatcher, capacity, supervision, skipsExpiredCalls);
  }

  /**
   * Leaves a call unhandled if its caller has given up, on this node or another. It becomes a dead
   * letter with {@link Reason#TIMEOUT}. While a backlog makes answer after answer come too late, so
   * does a call that has too little time left to be handled.
   */
  public Spec<M> skipExpiredCalls() {
    return new Spec<>(protocol, factory, key, dispatcher, capacity, supervision, true);
  }

  /** Whether {@link #skipExpiredCalls} was set. */
  public boolean skipsExpiredCalls() {
    return skipsExpiredCalls;
  }

  /** The type of the messages. */
  public Class<M> protocol() {
    return protocol;
  }

  /** What makes an instance. */
  public Supplier<? extends Service<M>> factory() {
    return factory;
  }

  /** What {@link #named} set. */
  public Optional<Key<M>> key() {
    return Optional.ofNullable(key);
  }

  /** What {@link #on} set. */
  public Optional<Dispatcher> dispatcher() {
    return Optional.ofNullable(dispatcher);
  }

  /** What {@link #mailbox} set. */
  public OptionalInt capacity() {
    return capacity == UNBOUNDED ? OptionalInt.empty() : OptionalInt.of(capacity);
  }

  /** What {@link #supervised} set. */
  public Supervision supervision() {
    return supervision;
  }
}
