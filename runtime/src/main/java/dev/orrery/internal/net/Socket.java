package dev.orrery.internal.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Future;

/** A connection as whole frames. */
interface Socket {
  /** Fired down a socket's pipeline just before it is aborted. */
  Object LISTENER_CLOSES = new Object();

  /** Why a peer is cut off, for a protocol that can tell it. */
  enum Fault {
    /** The socket has failed, or the peer does not read; there is no telling it. */
    BROKEN,
    IDLE,
    SLOW,
    TOO_LARGE,
    MALFORMED,
    NOT_TEXT
  }

  interface Events {
    /** Part of a frame has come. */
    void began();

    /** This many bytes now wait for the rest of their frame. */
    void buffered(long bytes);

    /** A ping or pong has come. */
    void heard();

    void frame(byte[] bytes);

    /** The peer will send no more, but may still read. */
    void inputEnded(boolean inFrame);

    void failed(Fault fault, String why);

    void closed();
  }

  Channel channel();

  Peer peer();

  void start(Events events);

  /**
   * For one thread at a time, which may be any.
   *
   * @throws IllegalArgumentException if the framing cannot carry this frame
   */
  Future<Void> write(byte[] frame);

  /** Closes after what was written, however long the peer takes to read that. */
  void close();

  /** Closes within seconds, whatever the peer does. */
  void cut(Fault fault);

  /** Closes at once, past the handlers of Vert.x and TLS, which would first wait for a flush. */
  static void abort(Channel channel) {
    ChannelHandlerContext first = channel.pipeline().firstContext();
    var unused = first == null ? channel.close() : first.close();
  }
}
