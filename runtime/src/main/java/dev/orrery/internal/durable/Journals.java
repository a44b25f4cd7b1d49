package dev.orrery.internal.durable;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.orrery.durable.Journal;
import dev.orrery.internal.dispatch.Machine;
import java.lang.invoke.MethodHandles;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens journals in a way that {@link Journal} does not publish. */
public final class Journals {
  /** The journal's constructor. */
  public interface Opener {
    Journal open(Config config, DataSource source, Machine machine);
  }

  private static volatile @Nullable Opener opener;

  private Journals() {}

  /** Called once, as {@link Journal} is initialized. */
  public static void openWith(Opener constructor) {
    opener = constructor;
  }

  /** As {@link Journal#open(DataSource, Config)}, with the threads and time of that machine. */
  public static Journal open(Config config, DataSource source, Machine machine) {
    try {
      MethodHandles.lookup().ensureInitialized(Journal.class);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return requireNonNull(opener).open(config, source, machine);
  }
}
