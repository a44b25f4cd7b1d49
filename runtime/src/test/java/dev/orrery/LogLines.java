package dev.orrery;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/** Keeps what is logged until it is closed. */
final class LogLines extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private final Queue<ILoggingEvent> events = new ConcurrentLinkedQueue<>();

  private LogLines() {}

  static LogLines capture() {
    LogLines lines = new LogLines();
    lines.start();
    lines.root.addAppender(lines);
    return lines;
  }

  @Override
  protected void append(ILoggingEvent event) {
    event.prepareForDeferredProcessing();
    events.add(event);
  }

  /** The lines that contain the text, each with its level, MDC and stack trace. */
  List<String> with(String text) {
    return events.stream().map(LogLines::print).filter(line -> line.contains(text)).toList();
  }

  private static String print(ILoggingEvent event) {
    return "%s %s %s %s"
        .formatted(
            event.getLevel(),
            event.getFormattedMessage(),
            event.getMDCPropertyMap(),
            ThrowableProxyUtil.asString(event.getThrowableProxy()));
  }

  @Override
  public void close() {
    root.detachAppender(this);
  }
}
