package dev.orrery.internal.service;

import dev.orrery.StreamReader;
import dev.orrery.internal.dispatch.Turn;
import dev.orrery.internal.mailbox.Envelope;
import dev.orrery.internal.message.Weight;
import dev.orrery.internal.stream.Puller;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The streams that a service reads in loops, each until it ends or the instance does. */
final class ReadStreams {
  /** What a reader takes ahead of its loop, by estimate. */
  private static final int AHEAD_BYTES = 64 << 10;

  private final Cell<?> cell;
  private final Executor callbacks;

  /** Guarded by this, and made on first use. */
  private @Nullable Set<Reader<?>> open;

  ReadStreams(Cell<?> cell, Executor callbacks) {
    this.cell = cell;
    this.callbacks = callbacks;
  }

  /** The supplier gives the present task, and refuses a thread that is not the service's. */
  <T> StreamReader<T> read(Flow.Publisher<? extends T> source, Supplier<Turn> ownTask) {
    Reader<T> reader = new Reader<>(ownTask);
    synchronized (this) {
      open = open == null ? new LinkedHashSet<>() : open;
      open.add(reader);
    }
    reader.start(source);
    return reader;
  }

  void closeAll() {
    List<Reader<?>> all;
    synchronized (this) {
      all = open == null ? List.of() : List.copyOf(open);
    }
    all.forEach(Reader::close);
  }

  private synchronized void forget(Reader<?> reader) {
    if (open != null) {
      open.remove(reader);
    }
  }

  private record Item<T>(T value, long bytes) {}

  private final class Reader<T> extends Puller<T> implements StreamReader<T> {
    private final Supplier<Turn> ownTask;

    // Guarded by this.
    private final Queue<Item<T>> items = new ArrayDeque<>();
    private long bytes;
    private boolean full;
    private boolean over;
    private boolean looping;
    private @Nullable Throwable failure;
    private @Nullable CompletableFuture<Boolean> waiter;

    Reader(Supplier<Turn> ownTask) {
      super(callbacks);
      this.ownTask = ownTask;
    }

    @Override
    protected synchronized boolean hasRoom() {
      return !full;
    }

    @Override
    protected void take(T item) {
      long weight = Weight.of(new Envelope(item));
      synchronized (this) {
        if (!over) {
          items.add(new Item<>(item, weight));
          bytes += weight;
          full = bytes >= AHEAD_BYTES;
          wakeLoop();
        }
      }
    }

    @Override
    protected void end(@Nullable Throwable thrown) {
      forget(this);
      synchronized (this) {
        failure = over ? null : thrown;
        over = true;
        wakeLoop();
      }
    }

    @Override
    public void close() {
      var unused = cancel();
      forget(this);
      synchronized (this) {
        items.clear();
        failure = null;
        over = true;
        wakeLoop();
      }
    }

    @Override
    public synchronized Iterator<T> iterator() {
      if (looping) {
        throw new IllegalStateException("A stream's reader is for one loop, in " + cell.label());
      }
      looping = true;
      return new Iterator<>() {
        private @Nullable T next;

        @Override
        public boolean hasNext() {
          next = next != null ? next : awaitItem();
          return next != null;
        }

        @Override
        public T next() {
          T item = next != null ? next : awaitItem();
          if (item == null) {
            throw new NoSuchElementException("The stream has ended");
          }
          next = null;
          return item;
        }
      };
    }

    /** Null at the end. */
    private @Nullable T awaitItem() {
      Turn turn = ownTask.get();
      Waits.letOthersRun(cell, turn, "Reading a stream");
      while (true) {
        CompletableFuture<Boolean> news;
        synchronized (this) {
          Item<T> item = items.poll();
          if (item != null) {
            makeRoom(item.bytes);
            return item.value;
          } else if (over && failure == null) {
            return null;
          }
          news = new CompletableFuture<>();
          if (failure != null) {
            news.completeExceptionally(failure);
          } else {
            waiter = news;
          }
        }
        var unused = Waits.await(cell, turn, news);
      }
    }

    private void makeRoom(long freed) {
      bytes -= freed;
      if (full && bytes <= AHEAD_BYTES / 2) {
        full = false;
        wake();
      }
    }

    private void wakeLoop() {
      if (waiter != null) {
        waiter.complete(true);
        waiter = null;
      }
    }
  }
}
