package dev.orrery.benchmarks.pekko;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.benchmarks.load.Order;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.pekko.serialization.ByteBufferSerializer;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/** Pekko's quickest kind of serializer: written for one type, straight into Artery's buffer. */
public final class OrderSerializer extends SerializerWithStringManifest
    implements ByteBufferSerializer {
  /** Pekko makes it by reflection. */
  public OrderSerializer() {}

  @Override
  public int identifier() {
    return 7001;
  }

  @Override
  public String manifest(Object message) {
    return "";
  }

  @Override
  public void toBinary(Object message, ByteBuffer buffer) {
    Order order = (Order) message;
    byte[] symbol = order.symbol().getBytes(UTF_8);
    buffer.putLong(order.number()).putInt(symbol.length).put(symbol);
    buffer.putInt(order.quantity()).putDouble(order.price()).put((byte) (order.buy() ? 1 : 0));
  }

  @Override
  public byte[] toBinary(Object message) {
    ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
    toBinary(message, buffer);
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  @Override
  public Object fromBinary(ByteBuffer buffer, String manifest) {
    long number = buffer.getLong();
    byte[] symbol = new byte[buffer.getInt()];
    buffer.get(symbol);
    return new Order(
        number, new String(symbol, UTF_8), buffer.getInt(), buffer.getDouble(), buffer.get() == 1);
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    return fromBinary(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), manifest);
  }
}
