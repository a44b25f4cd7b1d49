package dev.orrery.internal.durable;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.durable.Journal;
import dev.orrery.internal.journal.Environment;
import java.lang.invoke.MethodHandles;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Opens journals in a way that {@link Journal} does not publish. */
public final class Journals {
  private static volatile @Nullable BiFunction<Config, Environment, Journal> opener;

  private Journals() {}

  /** Called once, as {@link Journal} is initialized. */
  public static void openWith(BiFunction<Config, Environment, Journal> constructor) {
    opener = constructor;
  }

  /** As {@link Journal#open(Config)}. The journal closes the environment when it closes. */
  public static Journal open(Config config, Environment environment) {
    try {
      MethodHandles.lookup().ensureInitialized(Journal.class);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return requireNonNull(opener).apply(config, environment);
  }
}
