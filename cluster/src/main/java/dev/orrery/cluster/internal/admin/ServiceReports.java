package dev.orrery.cluster.internal.admin;

import dev.orrery.cluster.internal.history.Event;
import dev.orrery.cluster.internal.history.EventLog;
import dev.orrery.cluster.internal.sampling.Ranking;
import dev.orrery.internal.address.Address;
import dev.orrery.internal.channel.LocalChannel;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.message.Call;
import dev.orrery.internal.node.LocalNode;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.registry.Resident;
import dev.orrery.internal.service.Cell;
import dev.orrery.internal.service.ServiceView;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the API says of this node's services and channels. The records are its JSON. */
final class ServiceReports {
  static final int MAX_PAGE = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(Api.class);
  private static final int MAX_LISTED = 100;
  private static final int MAX_FRAMES = 64;
  private static final int STOP_WAIT_SECONDS = 2;

  record Row(
      String node,
      long id,
      @Nullable String name,
      String protocol,
      String dispatcher,
      String state,
      int backlog,
      long handled,
      int busyMillis) {
    /** Stuck ones first, then by backlog and busy time. */
    static final Comparator<Row> WORST =
        Comparator.comparing(Row::stuck)
            .thenComparingInt(Row::backlog)
            .thenComparingInt(Row::busyMillis)
            .thenComparingLong(Row::handled)
            .reversed();

    boolean stuck() {
      return state.equals("stuck");
    }

    String label() {
      String what = name != null ? name : protocol.substring(protocol.lastIndexOf('.') + 1);
      return what + " (" + node + "/" + id + ")";
    }
  }

  record Page(List<Row> services, @Nullable Long next) {}

  record Task(String thread, String state, @Nullable String waitingFor, List<String> stack) {}

  record Detail(
      Row service,
      @Nullable String type,
      @Nullable Integer capacity,
      int stashed,
      @Nullable String handling,
      @Nullable String parent,
      int childCount,
      List<String> children,
      int taskCount,
      List<Task> tasks,
      List<String> pendingCalls) {}

  record Stopped(Row service, boolean stopped) {}

  private final LocalNode node;
  private final Registry registry;
  private final EventLog events;

  ServiceReports(LocalNode node, EventLog events) {
    this.events = events;
    this.node = node;
    this.registry = node.registry();
  }

  /** A page costs its own length, unless it is filtered. */
  Page page(Question question) {
    int limit = (int) question.number("limit", 1, MAX_PAGE, 100);
    String part = question.text("contains").orElse("");
    List<Row> rows =
        registry
            .residents(question.number("after", 0, Long.MAX_VALUE, 0))
            .filter(resident -> part.isEmpty() || mentions(resident, part))
            .limit(limit + 1L)
            .map(this::row)
            .toList();
    return rows.size() > limit
        ? new Page(rows.subList(0, limit), rows.get(limit - 1).id())
        : new Page(rows, null);
  }

  Page top(Question question) {
    String by = question.text("by").orElse("backlog");
    ToLongFunction<Resident<?>> score =
        switch (by) {
          case "backlog" -> Ranking::byBacklog;
          case "busy" -> Ranking::byBusyTime;
          default -> throw new Refusal(400, "by must be backlog or busy, not " + by);
        };
    Ranking ranking = new Ranking((int) question.number("limit", 1, MAX_PAGE, 20));
    registry.residents(0).forEach(each -> ranking.offer(each, score.applyAsLong(each)));
    return new Page(ranking.leaders().stream().map(this::row).toList(), null);
  }

  Detail detail(Question question) {
    Resident<?> resident = find(question);
    if (!(resident instanceof Cell<?> cell)) {
      return new Detail(
          row(resident), null, null, 0, null, null, 0, List.of(), 0, List.of(), List.of());
    }
    ServiceView view = new ServiceView(cell);
    List<Turn> tasks = view.tasks();
    List<Cell<?>> children = view.children();
    Cell<?> parent = view.parent();
    return new Detail(
        row(cell),
        view.type().getName(),
        view.capacity().isPresent() ? view.capacity().getAsInt() : null,
        view.stashed(),
        tasks.isEmpty() ? null : cell.doing(),
        parent == null ? null : parent.label(),
        children.size(),
        children.stream().limit(MAX_LISTED).map(Cell::label).toList(),
        tasks.size(),
        // The one that runs comes first, however many wait.
        tasks.stream()
            .map(turn -> Map.entry(turn.waitingFor() != null, turn))
            .sorted(Map.Entry.comparingByKey())
            .limit(MAX_LISTED)
            .map(entry -> task(entry.getValue()))
            .toList(),
        tasks.stream()
            .map(Turn::waitingFor)
            .filter(Call.class::isInstance)
            .limit(MAX_LISTED)
            .map(String::valueOf)
            .toList());
  }

  Stopped stop(Question question) {
    Resident<?> resident = find(question);
    Row row = row(resident);
    LOG.warn("Stopping {}, as the console asks", resident.label());
    events.add(Event.Kind.OPERATOR, resident.label(), "it was stopped through the admin port");
    resident.stop();
    return new Stopped(
        row,
        resident
            .whenStopped()
            .thenApply(done -> true)
            .toCompletableFuture()
            .completeOnTimeout(false, STOP_WAIT_SECONDS, TimeUnit.SECONDS)
            .join());
  }

  /** Those that the monitor finds stuck, by id. */
  List<Resident<?>> stuck() {
    return node.stuck().stream()
        .<Cell<?>>mapMulti(
            (turn, found) -> {
              if (turn.job() instanceof Cell<?> cell) {
                found.accept(cell);
              }
            })
        .distinct()
        .sorted(Comparator.comparingLong(Cell::id))
        .collect(Collectors.toUnmodifiableList());
  }

  Row row(Resident<?> resident) {
    String dispatcher = "channel";
    String state = resident.isBusy() ? "busy" : "idle";
    int busyMillis = 0;
    if (resident instanceof Cell<?> cell) {
      ServiceView view = new ServiceView(cell);
      dispatcher = view.dispatcher();
      state = node.stuck().stream().anyMatch(turn -> turn.job() == cell) ? "stuck" : view.state();
      busyMillis = view.busyMillis();
    }
    return new Row(
        node.name(),
        ((Address.Fixed) resident.address()).id(),
        name(resident),
        resident.protocol().getName(),
        dispatcher,
        state,
        resident.backlog(),
        Integer.toUnsignedLong(resident.taken()),
        busyMillis);
  }

  private Task task(Turn turn) {
    Thread thread = turn.thread();
    Object waitingFor = turn.waitingFor();
    boolean stuck = node.stuck().contains(turn);
    List<String> stack =
        stuck && thread != null
            ? Arrays.stream(thread.getStackTrace()).limit(MAX_FRAMES).map(String::valueOf).toList()
            : List.of();
    return new Task(
        thread == null ? "not started" : threadName(thread),
        stuck ? "stuck" : waitingFor == null ? "running" : "waiting",
        Objects.toString(waitingFor, null),
        stack);
  }

  private Resident<?> find(Question question) {
    String name = question.text("name").orElse(null);
    if (question.text("id").isPresent() == (name != null)) {
      throw new Refusal(400, "Give the service's id or its name");
    }
    if (name != null) {
      return node.names().holder(name) instanceof Resident<?> holder
          ? holder
          : registry
              .residents(0)
              .filter(resident -> name.equals(name(resident)))
              .findFirst()
              .orElseThrow(() -> new Refusal(404, "No service is named " + name));
    }
    long id = question.number("id", 1, Long.MAX_VALUE, 0);
    if (registry.find(id) instanceof Resident<?> resident) {
      return resident;
    }
    throw new Refusal(404, "There is no service " + node.name() + "/" + id);
  }

  private static boolean mentions(Resident<?> resident, String part) {
    String name = name(resident);
    return (name != null && name.contains(part)) || resident.protocol().getName().contains(part);
  }

  static @Nullable String name(Resident<?> resident) {
    if (resident instanceof Cell<?> cell) {
      return cell.name();
    }
    return resident instanceof LocalChannel<?> channel ? channel.name() : null;
  }

  private static String threadName(Thread thread) {
    return thread.getName().isEmpty() ? "virtual-" + thread.threadId() : thread.getName();
  }
}
