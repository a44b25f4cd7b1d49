package dev.orrery.internal.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.internal.http.WebSocketInternal;
import java.nio.charset.StandardCharsets;

/** A WebSocket, whose frames are its whole messages. */
final class WebSocket implements Socket {
  /** Vert.x queues a pong for every ping, without limit, even if the peer reads none. */
  private static final int MAX_UNREAD_PONGS = 1024;

  private final ServerWebSocket socket;
  private final ChannelHandlerContext netty;
  private final boolean writesText;
  private final Limits limits;
  private int unreadPongs;

  WebSocket(ServerWebSocket socket, boolean writesText, Limits limits) {
    this.socket = socket;
    this.netty = ((WebSocketInternal) socket).channelHandlerContext();
    this.writesText = writesText;
    this.limits = limits;
  }

  @Override
  public Channel channel() {
    return netty.channel();
  }

  @Override
  public Peer peer() {
    return Peer.of(socket.remoteAddress(), socket.sslSession(), socket.uri(), socket.headers());
  }

  @Override
  public void start(Events events) {
    ChannelPipeline pipeline = netty.pipeline();
    pipeline.addBefore(netty.name(), null, new WebSocketFrameAggregator(limits.frameBytes()));
    pipeline.addBefore(
        pipeline.context(WebSocketFrameDecoder.class).name(),
        null,
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext context, Object bytes) {
            events.began();
            context.fireChannelRead(bytes);
          }
        });
    socket.frameHandler(frame -> read(frame, events));
    socket.exceptionHandler(
        e -> events.failed(tooLarge(e) ? limits.frameTooLarge() : e.toString()));
    socket.closeHandler(unused -> events.closed());
  }

  private void read(WebSocketFrame frame, Events events) {
    if (frame.isText() || frame.isBinary()) {
      events.frame(frame.binaryData().getBytes());
      return;
    }
    events.heard();
    unreadPongs = channel().isWritable() ? 0 : unreadPongs + 1;
    if (unreadPongs > MAX_UNREAD_PONGS) {
      events.failed("it sends pings and does not read");
    }
  }

  private static boolean tooLarge(Throwable failure) {
    return failure instanceof TooLongFrameException
        || (failure instanceof CorruptedWebSocketFrameException corrupted
            && WebSocketCloseStatus.MESSAGE_TOO_BIG.equals(corrupted.closeStatus()));
  }

  @Override
  public Future<Void> write(byte[] frame) {
    return writesText
        ? socket.writeFinalTextFrame(new String(frame, StandardCharsets.UTF_8))
        : socket.writeFinalBinaryFrame(Buffer.buffer(frame));
  }

  @Override
  public void close() {
    socket.close();
  }
}
