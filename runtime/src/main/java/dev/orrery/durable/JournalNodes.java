package dev.orrery.durable;

import dev.orrery.Node;
import dev.orrery.internal.codec.CodecTable;
import dev.orrery.internal.journal.Store;
import dev.orrery.internal.node.LocalNode;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The nodes that use one journal, and the projections that it knows of. Thread-safe. */
final class JournalNodes implements AutoCloseable {
  private final Store store;
  private final CodecTable codecs;
  private final Map<Node, JournalOnNode> nodes = new ConcurrentHashMap<>();
  private final Map<String, String> typeOfProjection = new ConcurrentHashMap<>();

  JournalNodes(Store store, CodecTable codecs) {
    this.codecs = codecs;
    this.store = store;
  }

  /**
   * The first use also shows the journal to the node's admin port, and lends it the node's codecs.
   */
  JournalOnNode on(Node node) {
    JournalOnNode known = nodes.get(node);
    // A test node wraps the real one.
    return known != null ? known : nodes.computeIfAbsent(node.host().node(), this::attach);
  }

  private JournalOnNode attach(Node node) {
    LocalNode local = (LocalNode) node;
    local.journals().add(store);
    codecs.fallBackOn(local.codecTable());
    local.whenClosed(() -> nodes.remove(node));
    return new JournalOnNode(node, store, this::projectionsOf);
  }

  void declareProjection(String name, String type) {
    String earlier = typeOfProjection.putIfAbsent(name, type);
    if (earlier != null && !earlier.equals(type)) {
      throw new IllegalArgumentException(
          "The projection '%s' already reads '%s'; give this one another name"
              .formatted(name, earlier));
    }
  }

  private Collection<String> projectionsOf(String type) {
    return typeOfProjection.entrySet().stream()
        .filter(entry -> entry.getValue().equals(type))
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public void close() {
    nodes.forEach(
        (node, services) -> {
          services.close();
          ((LocalNode) node).journals().remove(store);
        });
  }
}
