package dev.orrery.internal.service;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.spi.LoggingEventBuilder;

/** Fills the MDC around each line that is written, so a handler that does not log pays nothing. */
@SuppressWarnings("serial") // Deserializing a logger resolves it by its name alone.
final class ServiceLog extends LegacyAbstractLogger {
  private final transient Cell<?> cell;
  private final transient Logger log;

  ServiceLog(Cell<?> cell) {
    this.cell = cell;
    // A lambda is named after the class that it was written in.
    Class<?> type = cell.instance.type();
    log = LoggerFactory.getLogger(type.isHidden() ? type.getNestHost() : type);
    name = log.getName();
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable cause) {
    String service = cell.name();
    MDC.put("service", service == null ? cell.toString() : service);
    MDC.put("node", cell.messaging().node().name());
    try {
      LoggingEventBuilder line = log.atLevel(level).setCause(cause);
      (marker == null ? line : line.addMarker(marker))
          .log(pattern, arguments == null ? new Object[0] : arguments);
    } finally {
      MDC.remove("service");
      MDC.remove("node");
    }
  }

  @Override
  protected String getFullyQualifiedCallerName() {
    return ServiceLog.class.getName();
  }

  @Override
  public boolean isTraceEnabled() {
    return log.isTraceEnabled();
  }

  @Override
  public boolean isDebugEnabled() {
    return log.isDebugEnabled();
  }

  @Override
  public boolean isInfoEnabled() {
    return log.isInfoEnabled();
  }

  @Override
  public boolean isWarnEnabled() {
    return log.isWarnEnabled();
  }

  @Override
  public boolean isErrorEnabled() {
    return log.isErrorEnabled();
  }
}
