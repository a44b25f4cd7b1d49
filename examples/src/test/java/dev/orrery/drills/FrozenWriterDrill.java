package dev.orrery.drills;

import static dev.orrery.drills.NodeProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Key;
import dev.orrery.Reply;
import dev.orrery.cluster.Cluster;
import dev.orrery.durable.DurableContext;
import dev.orrery.durable.DurableService;
import dev.orrery.durable.DurableType;
import dev.orrery.durable.Journal;
import dev.orrery.durable.JournalException;
import dev.orrery.durable.StoredEvent;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** Two instances of one entity really overlap here, and only the journal's fence parts them. */
class FrozenWriterDrill {
  sealed interface Diary {}

  record Write(String word, Reply<String> reply) implements Diary {}

  /** Begins to write, and goes on only when the drill says so. */
  record WriteLate(String word) implements Diary {}

  record Read(Reply<String> reply) implements Diary {}

  record Locate(Reply<String> reply) implements Diary {}

  record Written(String word) {}

  private record DiaryService(Semaphore goOn) implements DurableService<Diary, Written, String> {
    @Override
    public String initial() {
      return "";
    }

    @Override
    public String apply(String text, Written event) {
      return text.contains(event.word) ? text : (text + " " + event.word).strip();
    }

    @Override
    public void receive(DurableContext<Diary, Written, String> context, Diary message) {
      switch (message) {
        case Write(String word, Reply<String> reply) ->
            reply.complete(context.persist(new Written(word)));
        case Read(Reply<String> reply) -> reply.complete(context.state());
        case Locate(Reply<String> reply) -> reply.complete(context.node().name());
        case WriteLate(String word) -> {
          System.out.println("about to write");
          goOn.acquireUninterruptibly();
          try {
            System.out.println("outcome " + context.persist(new Written(word)));
          } catch (JournalException e) {
            System.out.println("outcome " + e.kind());
          }
        }
      }
    }
  }

  static final class Member {
    public static void main(String[] args) throws IOException {
      var type = DurableType.of(Key.of(args[0], Diary.class), Written.class, String.class);
      Semaphore goOn = new Semaphore(0);
      Journal journal = Journal.open();
      Handle<Diary> diary =
          Cluster.join()
              .entities(
                  type.key(),
                  id -> journal.spec(type, id, () -> new DiaryService(goOn)),
                  Hosting.anywhere())
              .get("mine");
      Commands.serve(
          words ->
              switch (words.getFirst()) {
                case "write" -> diary.<String>call(reply -> new Write(words.get(1), reply));
                case "read" -> diary.call(Read::new);
                case "locate" -> diary.call(Locate::new);
                case "write-late" -> diary.send(new WriteLate(words.get(1)));
                case "go-on" -> {
                  goOn.release();
                  yield "going on";
                }
                default -> journal.read(type, 0, 100).stream().map(StoredEvent::event).toList();
              });
    }
  }

  @Test
  void aFrozenHostThatWakesCannotWriteOverItsSuccessor() {
    try (Lab lab = Lab.loopback("frozen-writer", "a", "b", "c")) {
      String postgres = System.getenv().getOrDefault("ORRERY_TEST_POSTGRES", "");
      String url =
          postgres.isEmpty() ? "jdbc:sqlite:" + lab.directory().resolve("journal.db") : postgres;
      Launch launch =
          Launch.of(Member.class, "diary-" + UUID.randomUUID())
              .settings("orrery.durable.url = \"" + url + "\"");
      List<NodeProcess> nodes = lab.startAll(launch, "a", "b", "c");
      insist(nodes.getFirst(), "write first");
      nodes.getFirst().ask("write-late stale");
      NodeProcess host =
          await()
              .atMost(PATIENCE)
              .until(
                  () -> nodes.stream().filter(n -> n.lines().contains("about to write")).toList(),
                  found -> !found.isEmpty())
              .getFirst();
      NodeProcess other = nodes.get(nodes.getFirst() == host ? 1 : 0);

      host.freeze();
      assertThat(insist(other, "write second")).isEqualTo("first second");
      assertThat(insist(other, "locate")).isNotEqualTo(host.name());
      host.thaw();
      host.ask("go-on");

      assertThat(host.await("outcome", PATIENCE)).isEqualTo("CONFLICT");
      assertThat(insist(host, "write third")).isEqualTo("first second third");
      assertThat(insist(other, "read")).isEqualTo("first second third");
      assertThat(other.ask("journal")).contains("third").doesNotContain("stale");
    }
  }

  /** Writing a word twice changes nothing, so every command may be repeated. */
  private static String insist(NodeProcess node, String command) {
    return await(command)
        .atMost(PATIENCE)
        .ignoreException(AssertionError.class)
        .until(() -> node.ask(command), answer -> true);
  }
}
