package dev.orrery.drills.heap;

import com.hazelcast.instance.impl.OutOfMemoryErrorDispatcher;
import dev.orrery.CallException;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.cluster.Launch;
import dev.orrery.cluster.Launcher;
import dev.orrery.drills.Commands;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/** A launched node that fills its own heap or its log when it is told to. */
public final class HeapNode {
  private static final Key<Where> OWNER = Key.of("owner", Where.class);
  private static final int MIB = 1 << 20;

  private final AtomicLong handled = new AtomicLong();
  private final AtomicLong reported = new AtomicLong();
  private final Launch launch;
  private final Node node;
  private final Handle<Where> owner;
  private volatile Object[] ballast;

  record Where(Reply<String> reply) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Blob(byte[] bytes) {}

  private HeapNode(Launch launch) {
    this.launch = launch;
    node = launch.node();
    Spec<Where> where =
        Spec.of(Where.class, () -> (context, asked) -> asked.reply().complete(node.name()));
    owner = launch.cluster().singleton(OWNER, where, Hosting.anywhere());
    node.spawn(where.named(Key.of("where-" + node.name(), Where.class)));
    node.spawn(
        Spec.<Blob>of(Blob.class, () -> (context, blob) -> handled.incrementAndGet())
            .named(sink(node.name())));
    node.onDeadLetter(
        letter -> reported.addAndGet(letter.message().orElse("") instanceof Blob ? 1 : 0));
  }

  public static void main(String[] args) {
    Launcher.run(args, launch -> Thread.ofPlatform().daemon().start(new HeapNode(launch)::serve));
  }

  private void serve() {
    try {
      Commands.serve(this::handle);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object handle(List<String> words) {
    switch (words.getFirst()) {
      case "members" -> {
        return launch.cluster().members().size();
      }
      case "owner" -> {
        return ask(owner);
      }
      case "ask" -> {
        return ask(node.lookup(Key.of("where-" + words.get(1), Where.class)));
      }
      case "handled" -> {
        return handled.get();
      }
      case "reported" -> {
        return reported.get();
      }
      case "large" -> {
        Handle<Blob> sink = node.lookup(sink(words.get(1)));
        sink.tell(new Blob(new byte[15 * MIB]));
        for (int i = 0; i < 5; i++) {
          sink.tell(new Blob(new byte[1]));
        }
      }
      case "tighten" -> tighten();
      case "loosen" -> ballast = null;
      case "fill" -> {
        fill(Duration.ofSeconds(Long.parseLong(words.get(1))).toNanos());
        return "full";
      }
      // What a thread of Hazelcast's does with that error, before it ends.
      case "strike" -> OutOfMemoryErrorDispatcher.onOutOfMemory(new OutOfMemoryError("struck"));
      case "log" -> {
        String line = "x".repeat(10_000);
        for (int i = 0; i < 20_000; i++) {
          LoggerFactory.getLogger("shop").warn("{} {}", i, line);
        }
      }
      default -> throw new IllegalArgumentException("No such command: " + words);
    }
    return "done";
  }

  /** Leaves about 24 MiB: room for the pieces of a large message, and not for joining them. */
  private void tighten() {
    Runtime runtime = Runtime.getRuntime();
    System.gc();
    long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    ballast = new byte[(int) (free - 24 * MIB) / 65_536][65_536];
  }

  /** Takes every byte, and each that others free, for so long. */
  private void fill(long nanos) {
    LockSupport.parkNanos(1);
    long end = System.nanoTime() + nanos;
    for (int size = MIB; end - System.nanoTime() > 0; ) {
      try {
        Object[] more = new Object[size];
        more[0] = ballast;
        ballast = more;
      } catch (OutOfMemoryError full) {
        size = Math.max(1, size / 16);
        LockSupport.parkNanos(size == 1 ? 50_000_000 : 0);
      }
    }
    ballast = null;
  }

  private static String ask(Handle<Where> service) {
    try {
      return service.call(Where::new, Duration.ofSeconds(1));
    } catch (CallException e) {
      return e.reason().name();
    }
  }

  private static Key<Blob> sink(String node) {
    return Key.of("sink-" + node, Blob.class);
  }
}
