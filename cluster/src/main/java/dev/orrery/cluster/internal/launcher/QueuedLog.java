package dev.orrery.cluster.internal.launcher;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import ch.qos.logback.core.encoder.Encoder;
import dev.orrery.internal.limit.Health;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a slow disk or pipe away from the threads that log, the link's among them. Lines wait as
 * bytes for a thread of their own; those that do not fit are counted, and a later line says so.
 * Logback's AsyncAppender counts events, which hold their arguments, and drops in silence.
 */
final class QueuedLog extends UnsynchronizedAppenderBase<ILoggingEvent> {
  static final int LIMIT_BYTES = 4 << 20;

  private final ArrayDeque<byte[]> lines = new ArrayDeque<>();
  private final Encoder<ILoggingEvent> encoder;
  private final Appender<byte[]> sink;
  private long bytes;
  private long dropped;
  private long reported;
  private volatile boolean direct;

  QueuedLog(Encoder<ILoggingEvent> encoder, Appender<byte[]> sink) {
    this.encoder = encoder;
    this.sink = sink;
  }

  Appender<byte[]> sink() {
    return sink;
  }

  synchronized long dropped() {
    return dropped;
  }

  @Override
  public void start() {
    super.start();
    Thread.ofPlatform().name("orrery-log").daemon().start(this::writeAll);
  }

  /**
   * Waits for what is queued. If it went, later lines are written at once, as the JVM is ending.
   */
  synchronized void finish(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (!isWritten() && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    direct = isWritten();
  }

  @Override
  public synchronized void stop() {
    super.stop();
    notifyAll();
  }

  @Override
  protected void append(ILoggingEvent event) {
    byte[] line = encoder.encode(event);
    if (!offer(line)) {
      sink.doAppend(line);
    }
  }

  /** Returns false if the caller is to write the line itself. */
  private synchronized boolean offer(byte[] line) {
    if (direct) {
      return false;
    }
    if (bytes >= LIMIT_BYTES) {
      dropped++;
    } else {
      add(line);
    }
    return true;
  }

  private void add(byte[] line) {
    lines.add(line);
    bytes += line.length;
    if (lines.size() == 1) {
      notifyAll();
    }
  }

  private boolean isWritten() {
    return lines.isEmpty() && dropped == reported;
  }

  private void writeAll() {
    while (true) {
      try {
        byte[] line = awaitLine();
        if (line == null) {
          return;
        }
        sink.doAppend(line);
        remove();
      } catch (OutOfMemoryError e) {
        Health.awaitMemory();
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** The oldest line, which stays queued until it is written; null once this has stopped. */
  private synchronized byte @Nullable [] awaitLine() throws InterruptedException {
    if (dropped > reported && bytes <= LIMIT_BYTES / 2) {
      add(encoder.encode(gap(dropped - reported)));
      reported = dropped;
    }
    while (lines.isEmpty() && isStarted()) {
      wait();
    }
    return lines.peek();
  }

  private synchronized void remove() {
    bytes -= lines.remove().length;
    if (lines.isEmpty()) {
      notifyAll();
    }
  }

  private ILoggingEvent gap(long count) {
    return new LoggingEvent(
        QueuedLog.class.getName(),
        ((LoggerContext) getContext()).getLogger(Logs.class),
        Level.WARN,
        "{} lines were dropped, since the log takes them more slowly than they come",
        null,
        new Object[] {count});
  }
}
