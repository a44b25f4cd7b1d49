package dev.orrery;

import static dev.orrery.Outcomes.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Ten times the load allocates about ten times the bytes. That is a count, where time is not. */
class LinearCostTest extends OnTestNode {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private void assertLinear(IntConsumer load) {
    allocatedBy(load, 100);
    assertThat(allocatedBy(load, 10_000)).isLessThan(20 * allocatedBy(load, 1000));
  }

  private long allocatedBy(IntConsumer load, int count) {
    startWith("");
    long before = THREADS.getTotalThreadAllocatedBytes();
    load.accept(count);
    assertThat(deadReasons()).isEmpty();
    return THREADS.getTotalThreadAllocatedBytes() - before;
  }

  @Test
  void theBacklogOfAnEntityThatStopsAfterEachMessage() {
    assertLinear(
        count -> {
          Handle<Step> entity =
              node.entities(Key.of("e", Step.class), id -> Step.SPEC, Hosting.anywhere()).get("a");
          try (Stall stall = Stall.of(entity)) {
            upTo(count).forEach(i -> entity.tell(ServiceContext::stop));
          }
        });
  }

  @Test
  void aGroupThatGainsOrLosesAMemberBetweenMessages() {
    assertLinear(
        count -> {
          Group<Step> group = node.group(Key.of("group", Step.class));
          List<Registration> members = new ArrayList<>();
          for (int i = 0; i <= count; i++) {
            members.add(group.join(spawn()));
            group.tell(Step.NOTHING);
          }
          for (Registration member : members.subList(0, count)) {
            member.close();
            group.tell(Step.NOTHING);
          }
        });
  }

  @Test
  void childrenThatAreWatchedAndWatchTheirParent() {
    assertLinear(
        count -> {
          Handle<Step> parent = spawn();
          parent.tell(
              context -> {
                for (int i = 0; i < count; i++) {
                  Handle<Step> child = context.spawn(Step.SPEC);
                  context.watch(child, gone -> Step.NOTHING);
                  child.tell(own -> own.watch(parent, gone -> Step.NOTHING));
                }
              });
          node.awaitIdle();
          node.stop(parent);
        });
  }

  @Test
  void aStash() {
    assertLinear(
        count -> {
          Handle<Step> service = spawn();
          upTo(count).forEach(i -> service.tell(context -> context.stash(Step.NOTHING)));
          service.tell(ServiceContext::unstash);
        });
  }

  @Test
  void namesThatMessagesWaitFor() {
    assertLinear(
        count -> {
          upTo(count).forEach(i -> node.lookup(Key.of("n" + i, Step.class)).tell(Step.NOTHING));
          upTo(count).forEach(i -> node.spawn(Step.SPEC.named(Key.of("n" + i, Step.class))));
        });
  }
}
