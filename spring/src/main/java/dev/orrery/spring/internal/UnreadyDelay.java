package dev.orrery.spring.internal;

import java.time.Duration;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;

/** The first step of stopping: unready, and still serving until load balancers have noticed. */
final class UnreadyDelay implements SmartLifecycle {
  private final ApplicationContext context;
  private final Duration delay;
  private volatile boolean running;

  UnreadyDelay(ApplicationContext context, Duration delay) {
    this.context = context;
    this.delay = delay;
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    AvailabilityChangeEvent.publish(context, ReadinessState.REFUSING_TRAFFIC);
    try {
      Thread.sleep(delay);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public boolean isPauseable() {
    return false;
  }
}
