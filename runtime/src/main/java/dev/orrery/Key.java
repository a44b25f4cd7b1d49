package dev.orrery;

import dev.orrery.internal.address.Text;
import java.util.Objects;

/**
 * A name and the protocol spoken under it. It identifies a service, channel or singleton, a topic,
 * a group, or a type of entity; each of these four kinds has its own names. Immutable.
 *
 * @param <M> the protocol
 */
public final class Key<M> {
  private static final int MAX_LENGTH = 1024;

  private final String name;
  private final Class<M> protocol;

  private Key(String name, Class<M> protocol) {
    this.name = name;
    this.protocol = Objects.requireNonNull(protocol, "protocol");
  }

  /**
   * Makes a key.
   *
   * @throws IllegalArgumentException unless the name has 1 to 1,024 characters, without half a
   *     surrogate pair
   */
  public static <M> Key<M> of(String name, Class<M> protocol) {
    if (name.isEmpty() || name.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "A key's name needs 1 to " + MAX_LENGTH + " characters, not " + name.length());
    }
    return new Key<>(Text.requireWhole("A key's name", name), protocol);
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** The type of the messages. */
  public Class<M> protocol() {
    return protocol;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Key<?> key && name.equals(key.name) && protocol == key.protocol;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name + "<" + protocol.getSimpleName() + ">";
  }
}
