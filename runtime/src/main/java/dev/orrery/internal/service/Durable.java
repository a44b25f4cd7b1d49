package dev.orrery.internal.service;

import dev.orrery.ServiceContext;
import dev.orrery.internal.message.Failure;
import org.jspecify.annotations.Nullable;

/** A service that must recover its stored state before {@code onStart}. For its own turns. */
public interface Durable {
  boolean isRecovered();

  /**
   * Recovers, or finds that it has to wait for its turn. Then it returns, and any thread runs
   * {@code again} when that has come; the service holds no thread meanwhile.
   */
  void recover(ServiceContext<?> context, Runnable again) throws Exception;

  /** The service stops or is suspended, so it gives up any turn that it has asked for. */
  void pauseRecovery();

  /** Whether trying again may help. That is then done without end, and supervision is not asked. */
  boolean isOutage(Throwable failure);

  /** After a handler threw: why what it meant to store was not, if that is so. */
  @Nullable Failure notStored();
}
