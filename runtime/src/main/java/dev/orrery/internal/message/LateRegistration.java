package dev.orrery.internal.message;

import dev.orrery.Registration;
import org.jspecify.annotations.Nullable;

/** Stands for a registration that does not exist yet, and may be closed before it does. */
public final class LateRegistration implements Registration {
  private @Nullable Registration actual;
  private boolean closed;

  public void set(Registration made) {
    synchronized (this) {
      if (!closed) {
        actual = made;
        return;
      }
    }
    made.close();
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    Registration made;
    synchronized (this) {
      closed = true;
      made = actual;
      actual = null;
    }
    if (made != null) {
      made.close();
    }
  }
}
