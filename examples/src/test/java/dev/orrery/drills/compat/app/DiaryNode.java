package dev.orrery.drills.compat.app;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.Entities;
import dev.orrery.Handle;
import dev.orrery.Hosting;
import dev.orrery.Node;
import dev.orrery.drills.Commands;
import dev.orrery.durable.Journal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Keeps diaries. Between "open" and "close" it is one run of a lone node on one journal. */
public final class DiaryNode implements Commands.Handler {
  private Journal journal;
  private Node node;
  private Entities<Diary.Command> diaries;

  public static void main(String[] args) throws IOException {
    Commands.serve(new DiaryNode());
  }

  @Override
  public Object handle(List<String> words) {
    return switch (words.getFirst()) {
      case "open" -> open(words.get(1));
      case "write" -> diaries.get(words.get(1)).call(Diary.Write::new);
      case "remind" ->
          diaries
              .get(words.get(1))
              .<Long>call(
                  reply -> new Diary.Remind(words.get(2), Duration.parse(words.get(3)), reply));
      case "deliver-reminders" ->
          journal.deliverReminders(node, Diary.TYPE, diaries::get, Diary.Due::new);
      case "lose-reminders" -> {
        Handle<Diary.Command> deaf = node.spawn(Diary.Command.class, () -> (context, due) -> {});
        yield journal.deliverReminders(node, Diary.TYPE, id -> deaf, Diary.Due::new);
      }
      case "read" -> diaries.get(words.get(1)).call(Diary.Read::new).entries();
      case "events" ->
          journal.read(Diary.TYPE, 0, 1000).stream()
              .map(e -> List.of(e.offset(), e.time(), e.id(), e.sequence(), e.event()))
              .toList();
      case "close" -> close();
      default -> throw new IllegalArgumentException("Unknown command: " + words);
    };
  }

  private String open(String url) {
    Config config =
        ConfigFactory.parseMap(Map.of("orrery.durable.url", url))
            .withFallback(ConfigFactory.load());
    journal = Journal.open(config);
    node = Node.start(config);
    diaries =
        node.host()
            .entities(
                Diary.TYPE.key(),
                id -> journal.spec(Diary.TYPE, id, Diary::new),
                Hosting.anywhere());
    return "open";
  }

  private String close() {
    node.close();
    journal.close();
    return "closed";
  }
}
