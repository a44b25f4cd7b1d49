package dev.orrery.internal.message;

import static java.util.Objects.requireNonNull;

import dev.orrery.CallException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that {@link CallException#failedWith} matches, which that class does not publish. */
public final class ThrownClasses {
  /** The exception's field. */
  public interface Field {
    List<String> get(CallException exception);

    void set(CallException exception, List<String> classes);
  }

  private static volatile @Nullable Field field;

  private ThrownClasses() {}

  /** Called once, as {@link CallException} is initialized, and so before there is one. */
  public static void keptIn(Field given) {
    field = given;
  }

  public static List<String> of(CallException exception) {
    return requireNonNull(field).get(exception);
  }

  /** Only before another thread has the exception. */
  static void set(CallException exception, List<String> classes) {
    requireNonNull(field).set(exception, classes);
  }
}
