package dev.orrery.cluster.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.layout.TTLLLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.EncoderBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.AppenderAttachable;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Changes as little of an application's own Logback set-up as the settings ask for. */
final class LogbackLogs implements Logs {
  private static final String TEXT =
      "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0} "
          + "%replace([%X{service}] ){'^\\[\\] $', ''}%msg%n";

  private static final Duration FINISH_WITHIN = Duration.ofSeconds(1);

  private final LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
  private final Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
  private @Nullable QueuedLog queue;

  static Logs start(LogSettings settings, Config config) {
    LogbackLogs logs = new LogbackLogs();
    try {
      logs.apply(settings);
    } catch (IOException e) {
      throw new ConfigException.BadValue(
          config.getValue(LogSettings.FILE).origin(),
          LogSettings.FILE,
          "cannot write to " + e.getMessage());
    }
    return logs;
  }

  @Override
  public void reopen() {
    context.getLoggerList().forEach(this::reopenWithin);
    context.getLogger(Logs.class).info("Reopened the log files");
  }

  @Override
  public long dropped() {
    return queue == null ? 0 : queue.dropped();
  }

  @Override
  public void finish() {
    try {
      if (queue != null) {
        queue.finish(FINISH_WITHIN);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void apply(LogSettings settings) throws IOException {
    boolean unconfigured = isUnconfigured();
    if (unconfigured) {
      root.setLevel(Level.INFO);
      // It warns of every connection that ends, where Orrery says which link it lost.
      context.getLogger("io.vertx.core.eventbus").setLevel(Level.ERROR);
    }
    if (!settings.level().isEmpty()) {
      root.setLevel(Level.toLevel(settings.level()));
      context.getLogger("dev.orrery").setLevel(root.getLevel());
    }
    if (unconfigured || !settings.format().isEmpty() || !settings.file().isEmpty()) {
      queue = queue(settings);
      root.detachAndStopAllAppenders();
      root.addAppender(queue);
    }
  }

  /** Whether Logback has found no configuration, and fallen back on its built-in one. */
  private boolean isUnconfigured() {
    return root.getAppender("console") instanceof ConsoleAppender<ILoggingEvent> console
        && console.getEncoder() instanceof LayoutWrappingEncoder<ILoggingEvent> encoder
        && encoder.getLayout() instanceof TTLLLayout;
  }

  private QueuedLog queue(LogSettings settings) throws IOException {
    Encoder<ILoggingEvent> encoder = settings.format().equals("json") ? new JsonLines() : text();
    encoder.setContext(context);
    encoder.start();
    QueuedLog queued = new QueuedLog(encoder, sink(settings));
    queued.setContext(context);
    queued.setName("orrery");
    queued.start();
    return queued;
  }

  private OutputStreamAppender<byte[]> sink(LogSettings settings) throws IOException {
    OutputStreamAppender<byte[]> appender =
        settings.file().isEmpty() ? standardError() : file(settings.file());
    appender.setContext(context);
    appender.setName("orrery-sink");
    appender.setEncoder(new Verbatim());
    if (appender instanceof FileAppender<byte[]> file) {
      // Starting would keep a failure to itself.
      file.openFile(settings.file());
    }
    appender.start();
    return appender;
  }

  private static Encoder<ILoggingEvent> text() {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setPattern(TEXT);
    encoder.setCharset(UTF_8);
    return encoder;
  }

  private static OutputStreamAppender<byte[]> standardError() {
    ConsoleAppender<byte[]> appender = new ConsoleAppender<>();
    appender.setTarget("System.err");
    return appender;
  }

  private static OutputStreamAppender<byte[]> file(String name) {
    FileAppender<byte[]> appender = new FileAppender<>();
    appender.setFile(name);
    return appender;
  }

  private void reopenWithin(AppenderAttachable<?> parent) {
    parent.iteratorForAppenders().forEachRemaining(this::reopenAppender);
  }

  private void reopenAppender(Object appender) {
    if (appender instanceof QueuedLog queued) {
      reopenAppender(queued.sink());
    } else if (appender instanceof AppenderAttachable<?> wrapper) {
      reopenWithin(wrapper);
    } else if (appender instanceof FileAppender<?> file) {
      try {
        // This swaps the stream under the appender's lock, so no line is lost.
        file.setAppend(true);
        file.openFile(file.getFile());
      } catch (IOException e) {
        context.getLogger(Logs.class).error("Cannot reopen the log file {}", e.getMessage());
      }
    }
  }

  /** Lines are encoded before they are queued. */
  private static final class Verbatim extends EncoderBase<byte[]> {
    @Override
    public byte[] encode(byte[] line) {
      return line;
    }

    @Override
    public byte[] headerBytes() {
      return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
      return new byte[0];
    }
  }
}
