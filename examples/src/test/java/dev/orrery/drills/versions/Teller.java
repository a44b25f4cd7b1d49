package dev.orrery.drills.versions;

import dev.orrery.CallException;
import dev.orrery.Key;
import dev.orrery.Node;
import dev.orrery.Reply;
import dev.orrery.Spec;
import dev.orrery.drills.Commands;
import dev.orrery.drills.node.DrillNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** A node that holds a till in its own version of the protocol, and calls the other node's. */
public final class Teller {
  /** A message whose receiver answers with what it read. */
  public interface Echoed {
    Reply<String> reply();
  }

  /** A call to make, and the protocol to make it in. */
  public record Request<M>(Class<M> protocol, Function<Reply<String>, M> message) {
    String callTill(Node node, String owner) {
      try {
        return node.lookup(Key.of(owner, protocol)).call(message);
      } catch (CallException e) {
        return e.reason() + " " + e.getMessage();
      }
    }
  }

  private Teller() {}

  /** Serves the commands of a {@link DrillNode}, and one for each request. */
  public static <M extends Echoed> void serve(
      String books, Class<M> protocol, String peer, Map<String, Request<?>> requests)
      throws IOException {
    DrillNode drill = new DrillNode(Path.of(books));
    Node node = drill.node();
    node.spawn(
        Spec.<M>of(protocol, () -> (context, message) -> message.reply().complete(print(message)))
            .named(Key.of(node.name(), protocol)));
    Commands.serve(
        words ->
            requests.containsKey(words.getFirst())
                ? requests.get(words.getFirst()).callTill(node, peer)
                : drill.handle(words));
  }

  private static String print(Echoed message) {
    return message.toString().replace(", reply=" + message.reply(), "");
  }
}
