package dev.orrery.internal.net;

import io.vertx.core.MultiMap;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Who is at the other end. Any thread may read it. */
public record Peer(
    InetSocketAddress address, @Nullable SSLSession ssl, String uri, MultiMap headers) {

  /** Takes Vert.x's idea of the address, not the channel's, as it honours the PROXY protocol. */
  static Peer of(SocketAddress address, @Nullable SSLSession ssl, String uri, MultiMap headers) {
    return new Peer(inet(address), ssl, uri, headers);
  }

  static String text(InetSocketAddress address) {
    return address.getHostString() + ":" + address.getPort();
  }

  private static InetSocketAddress inet(SocketAddress address) {
    try {
      if (address.hostAddress() != null) { // A literal, so nothing is looked up.
        return new InetSocketAddress(InetAddress.getByName(address.hostAddress()), address.port());
      }
      return InetSocketAddress.createUnresolved(address.host(), address.port());
    } catch (UnknownHostException e) {
      throw new IllegalStateException(e);
    }
  }
}
