package dev.orrery.internal.lock;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Atomic access to fields of objects that are too numerous to carry an atomic wrapper each. */
public final class Fields {
  private Fields() {}

  /** The field of that name in the class that made the lookup. */
  public static VarHandle find(MethodHandles.Lookup lookup, String name, Class<?> type) {
    try {
      return lookup.findVarHandle(lookup.lookupClass(), name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
