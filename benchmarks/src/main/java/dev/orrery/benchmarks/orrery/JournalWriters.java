package dev.orrery.benchmarks.orrery;

import com.typesafe.config.ConfigFactory;
import dev.orrery.Node;
import dev.orrery.benchmarks.load.Calls;
import dev.orrery.benchmarks.measure.Check;
import dev.orrery.benchmarks.measure.Detour;
import dev.orrery.benchmarks.measure.Jvm;
import dev.orrery.benchmarks.measure.Meter;
import dev.orrery.durable.Journal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The rate of one journal, to which several processes write with 100 services each. */
public final class JournalWriters implements AutoCloseable {
  private static final int PROCESSES = 6;
  private static final int WARM_UP_EVENTS_EACH = 150_000;
  private static final int PATIENCE_MILLIS = (int) (1000 * Check.PATIENCE_SECONDS);

  private final List<Jvm> processes = new ArrayList<>();
  private final List<Socket> writers = new ArrayList<>();
  private long answered;

  private JournalWriters() {}

  static void measure(Meter meter, String url) throws Exception {
    try (var detour = new Detour(url, Duration.ofMillis(1));
        var all = new JournalWriters()) {
      all.start(url, detour.url());
      // Each process compiles its own code, which the meter cannot see from here.
      // In several batches, since a single one might outlast the patience.
      for (int i = 0; i < PROCESSES; i++) {
        all.batch(PROCESSES, false).run(meter.effort().size(WARM_UP_EVENTS_EACH));
      }
      meter.warmUp(all.batch(PROCESSES, false));
      for (boolean far : new boolean[] {false, true}) {
        for (int count : new int[] {PROCESSES, 3, 1}) {
          String figure = count + (count == 1 ? " process" : " processes") + (far ? ", +1 ms" : "");
          meter.rateWhenWarm(figure, all.batch(count, far));
        }
      }
      Check.equal("Events in the journal", all.answered, countEvents(url));
    }
  }

  private void start(String near, String far) throws IOException {
    try (var listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      listener.setSoTimeout(PATIENCE_MILLIS);
      for (int i = 0; i < PROCESSES; i++) {
        processes.add(Jvm.peer(JournalWriters.class, List.of(listener.getLocalPort(), near, far)));
      }
      while (writers.size() < PROCESSES) {
        writers.add(listener.accept());
        writers.getLast().setSoTimeout(PATIENCE_MILLIS);
      }
    }
  }

  private Meter.Batch batch(int count, boolean far) {
    return calls -> {
      ByteBuffer order = ByteBuffer.allocate(12).putInt(far ? 1 : 0);
      order.putLong(Math.ceilDiv(calls, count));
      for (Socket writer : writers.subList(0, count)) {
        writer.getOutputStream().write(order.array());
      }
      long done = 0;
      for (Socket writer : writers.subList(0, count)) {
        done += new DataInputStream(writer.getInputStream()).readLong();
      }
      answered += done;
      return done;
    };
  }

  private static long countEvents(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM orrery_events")) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }

  /** One writer. It takes the port that gives it orders, and the near and the far URL. */
  public static void main(String[] args) throws Exception {
    Jvm.endWithParent();
    Node node = Node.start();
    List<Meter.Batch> ways = List.of(callers(node, "near", args[1]), callers(node, "far", args[2]));
    try (var parent = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(args[0]))) {
      var orders = new DataInputStream(parent.getInputStream());
      var answers = new DataOutputStream(parent.getOutputStream());
      while (true) {
        answers.writeLong(ways.get(orders.readInt()).run(orders.readLong()));
      }
    } catch (EOFException ignored) {
      // The parent has finished.
    }
  }

  private static Meter.Batch callers(Node node, String way, String url) {
    Journal journal =
        Journal.open(ConfigFactory.load(ConfigFactory.parseMap(Map.of("orrery.durable.url", url))));
    String prefix = way + ProcessHandle.current().pid() + "-";
    return Calls.batch(
        Caller.spawn(
            node,
            Calls.CALLERS,
            i -> node.spawn(journal.spec(Appender.TYPE, prefix + i, Appender::new))));
  }

  @Override
  public void close() throws IOException {
    for (Jvm process : processes) {
      process.close();
    }
    for (Socket writer : writers) {
      writer.close();
    }
  }
}
