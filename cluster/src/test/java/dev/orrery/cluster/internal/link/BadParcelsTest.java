package dev.orrery.cluster.internal.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.CallException;
import dev.orrery.DeadLetter;
import dev.orrery.Key;
import dev.orrery.Reason;
import dev.orrery.Reply;
import dev.orrery.Service;
import dev.orrery.Spec;
import dev.orrery.cluster.internal.directory.Directory;
import dev.orrery.internal.node.LocalNode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Real runtimes on both ends of a link that spoils a parcel but keeps its frame sound. */
class BadParcelsTest {
  private static final int PARCEL_AT = Frame.HEADER_BYTES + Records.HEADER_BYTES;
  private static final Key<Order> ORDERS = Key.of("orders", Order.class);

  record Order(List<String> items, Reply<Integer> reply) {}

  private final Pair pair = new Pair("test", "test");
  private final LocalNode sender = runtime(pair.a);
  private final LocalNode receiver = runtime(pair.b);
  private final List<Order> handled = new ArrayList<>();
  private final List<DeadLetter> letters = new ArrayList<>();
  private CompletionStage<Integer> answer;

  BadParcelsTest() {
    Service<Order> service = (context, order) -> handled.add(order);
    receiver.spawn(Spec.of(Order.class, () -> service).named(ORDERS));
    receiver.onDeadLetter(letters::add);
    pair.meet();
  }

  @Test
  void aParcelCutShortAnywhereIsADeadLetter() {
    int size = order(parcel -> parcel);
    handled.clear();

    for (int length = 0; length < size; length++) {
      int cut = length;
      order(parcel -> Arrays.copyOf(parcel, cut));
    }

    assertThat(handled).isEmpty();
    assertThat(letters).hasSize(size).allMatch(letter -> letter.reason() == Reason.UNDECODABLE);
    assertStillServes();
  }

  @Test
  void aLetterWithAnUnknownFlagFailsItsCallAtOnce() {
    order(
        parcel -> {
          parcel[Byte.BYTES + Long.BYTES] |= 64;
          return parcel;
        });

    assertThat(letters).singleElement().asString().contains("Unknown flags");
    assertThat(answer.toCompletableFuture().exceptionNow())
        .isInstanceOfSatisfying(
            CallException.class, e -> assertThat(e.reason()).isEqualTo(Reason.UNDECODABLE));
    assertStillServes();
  }

  @Test
  void aPayloadNestedWithoutEndIsADeadLetter() {
    order(
        parcel -> {
          int items = new String(parcel, ISO_8859_1).indexOf("items");
          byte[] deep = Arrays.copyOf(parcel, 60_000);
          // In place of the field "items", an unknown one that holds arrays in arrays.
          deep[items] = 'x';
          Arrays.fill(deep, items + "items".length(), deep.length, (byte) 0x81);
          return deep;
        });

    assertThat(letters)
        .singleElement()
        .extracting(DeadLetter::reason)
        .isEqualTo(Reason.UNDECODABLE);
    assertStillServes();
  }

  @Test
  void wrongBytesAnywhereHarmNoLaterParcel() {
    Random random = new Random(1);

    for (int i = 0; i < 2_000; i++) {
      order(
          parcel -> {
            parcel[random.nextInt(parcel.length)] = (byte) random.nextInt();
            parcel[random.nextInt(parcel.length)] = 0x7f;
            return parcel;
          });
    }

    assertStillServes();
  }

  private void assertStillServes() {
    handled.clear();
    order(parcel -> parcel);
    assertThat(handled).singleElement().extracting(Order::items).isEqualTo(List.of("tea", "milk"));
    assertThat(pair.b.stats().epochs()).isOne();
  }

  /** Sends one order, spoilt on its way, and returns the size of the parcel that arrived. */
  private int order(UnaryOperator<byte[]> spoil) {
    int[] size = {0};
    pair.a.wire =
        frame -> {
          if (size[0] > 0 || !Frames.hasRecords(frame)) {
            return frame;
          }
          byte[] parcel = spoil.apply(Arrays.copyOfRange(frame, PARCEL_AT, frame.length));
          size[0] = Math.max(1, parcel.length);
          return ByteBuffer.allocate(PARCEL_AT + parcel.length)
              .put(frame, 0, Frame.HEADER_BYTES)
              .putInt(Records.header(Subsystem.PARCELS, parcel.length, false))
              .put(parcel)
              .array();
        };
    answer = sender.lookup(ORDERS).ask(reply -> new Order(List.of("tea", "milk"), reply));
    pair.settle();
    return size[0];
  }

  private LocalNode runtime(Pair.Side side) {
    Directory directory = new Directory(side.links);
    LocalNode node =
        LocalNode.simulated(
            ConfigFactory.empty(), side.profile.id(), () -> pair.nowNanos, side.links, directory);
    directory.attach(node.inbound());
    return node;
  }
}
