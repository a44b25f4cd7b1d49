package dev.orrery.internal.registry;

import dev.orrery.internal.lock.SpinLock;
import dev.orrery.internal.message.Target;
import java.util.Arrays;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The targets that live on this node, by ids that are never reused. For any thread.
 *
 * <p>Ids are handed out in pages, a page to a stripe of threads, so a target costs one array slot
 * and spawning threads rarely meet. A page is dropped when all its ids have been used and removed.
 */
public final class Registry {
  private static final int PAGE_BITS = 6;
  private static final int PAGE_SIZE = 1 << PAGE_BITS;
  private static final int STRIPES = 16;

  private final ConcurrentSkipListMap<Long, Page> pages = new ConcurrentSkipListMap<>();
  private final AtomicLong nextPage = new AtomicLong();
  private final Stripe[] stripes;

  /** A run of ids. A target keeps its page, to leave without a search. */
  public final class Page {
    private final long number = nextPage.getAndIncrement();
    private final AtomicReferenceArray<@Nullable Target<?>> targets =
        new AtomicReferenceArray<>(PAGE_SIZE);
    private final AtomicInteger unremoved = new AtomicInteger(PAGE_SIZE);

    public long id(int index) {
      return (number << PAGE_BITS) + index + 1;
    }

    /** Makes the target findable. */
    public void put(int index, Target<?> target) {
      targets.set(index, target);
    }

    /** Must be called once for each id that was reserved. */
    public void remove(int index) {
      targets.setRelease(index, null);
      if (unremoved.decrementAndGet() == 0) {
        pages.remove(number);
      }
    }
  }

  /** One reserved id. */
  public record Slot(Page page, int index) {
    public long id() {
      return page.id(index);
    }

    public void put(Target<?> target) {
      page.put(index, target);
    }

    public void remove() {
      page.remove(index);
    }
  }

  private static final class Stripe extends SpinLock {
    @Nullable Page page;
    int used;
  }

  /** Without stripes, an id does not depend on the thread that asks for it. */
  public Registry(boolean striped) {
    stripes = new Stripe[striped ? STRIPES : 1];
    Arrays.setAll(stripes, i -> new Stripe());
  }

  public Slot reserve() {
    Stripe stripe = stripes[(int) Thread.currentThread().threadId() & (stripes.length - 1)];
    stripe.lock();
    try {
      Page page = stripe.page;
      if (page == null || stripe.used == PAGE_SIZE) {
        page = new Page();
        pages.put(page.number, page);
        stripe.page = page;
        stripe.used = 0;
      }
      return new Slot(page, stripe.used++);
    } finally {
      stripe.unlock();
    }
  }

  public @Nullable Target<?> find(long id) {
    Page page = pages.get((id - 1) >> PAGE_BITS);
    return page == null ? null : page.targets.get((int) (id - 1) & (PAGE_SIZE - 1));
  }

  /** The services and channels with an id above this one, in the order of their ids. Lazy. */
  public Stream<Resident<?>> residents(long afterId) {
    return pages.tailMap(afterId >> PAGE_BITS).values().stream()
        .mapMulti(
            (page, found) -> {
              for (int index = 0; index < PAGE_SIZE; index++) {
                if (page.targets.get(index) instanceof Resident<?> resident
                    && page.id(index) > afterId) {
                  found.accept(resident);
                }
              }
            });
  }
}
