package dev.orrery;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Where and how a singleton or a type of entity is hosted. Immutable. */
public final class Hosting {
  /** The most shards that a type can have. */
  public static final int MAX_SHARDS = 4096;

  private static final Hosting ANYWHERE = new Hosting(null, 64, null, null, 0);

  private final @Nullable String role;
  private final int shards;
  private final @Nullable Duration passivation;
  private final @Nullable TakeOver takeOver;
  private final int maxActive;

  private Hosting(
      @Nullable String role,
      int shards,
      @Nullable Duration passivation,
      @Nullable TakeOver takeOver,
      int maxActive) {
    this.role = role;
    this.shards = shards;
    this.passivation = passivation;
    this.takeOver = takeOver;
    this.maxActive = maxActive;
  }

  /** On any node that offers to, in 64 shards, with no passivation. */
  public static Hosting anywhere() {
    return ANYWHERE;
  }

  /** Only on members that have this role. A node outside a cluster has every role. */
  public Hosting role(String role) {
    return new Hosting(role, shards, passivation, takeOver, maxActive);
  }

  /** What {@link #role(String)} set. */
  public Optional<String> role() {
    return Optional.ofNullable(role);
  }

  /**
   * Spreads entities over this many shards. All hosts of a type must agree.
   *
   * @throws IllegalArgumentException unless it is from 1 to 4,096
   */
  public Hosting shards(int shards) {
    if (shards < 1 || shards > MAX_SHARDS) {
      throw new IllegalArgumentException("Shards must be 1 to " + MAX_SHARDS + ", not " + shards);
    }
    return new Hosting(role, shards, passivation, takeOver, maxActive);
  }

  /** What {@link #shards(int)} set. */
  public int shards() {
    return shards;
  }

  /**
   * Stops an entity that has had no message for this long. Its next message starts it again.
   *
   * @throws IllegalArgumentException unless it is positive
   */
  public Hosting passivation(Duration idle) {
    if (!idle.isPositive()) {
      throw new IllegalArgumentException("Passivation needs a positive time, not " + idle);
    }
    return new Hosting(role, shards, idle, takeOver, maxActive);
  }

  /** What {@link #passivation(Duration)} set. */
  public Optional<Duration> passivation() {
    return Optional.ofNullable(passivation);
  }

  /**
   * Chooses how soon another node takes over from a holder that has failed. With an arbiter,
   * entities default to {@link TakeOver#QUICK} and singletons to {@link TakeOver#AFTER_STOP}.
   * Without one, everything is {@code AFTER_STOP}.
   */
  public Hosting takeOver(TakeOver takeOver) {
    return new Hosting(
        role, shards, passivation, Objects.requireNonNull(takeOver, "takeOver"), maxActive);
  }

  /** What {@link #takeOver(TakeOver)} set. */
  public Optional<TakeOver> takeOver() {
    return Optional.ofNullable(takeOver);
  }

  /**
   * Keeps at most this many entities of the type active on each node. When another is needed, the
   * least recently used passivates, and the messages for the new one wait until it has. One with a
   * message stashed or in flight is passed over, and may be kept beyond the limit for so long.
   *
   * @throws IllegalArgumentException if the count is below 1
   */
  public Hosting maxActive(int entities) {
    if (entities < 1) {
      throw new IllegalArgumentException("maxActive must be 1 or more, not " + entities);
    }
    return new Hosting(role, shards, passivation, takeOver, entities);
  }

  /** What {@link #maxActive(int)} set. */
  public OptionalInt maxActive() {
    return maxActive == 0 ? OptionalInt.empty() : OptionalInt.of(maxActive);
  }
}
