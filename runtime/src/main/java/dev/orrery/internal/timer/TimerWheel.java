package dev.orrery.internal.timer;

import dev.orrery.internal.lock.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timer wheel: 256 near slots of one tick, then four levels of 64 slots, covering
 * 2^32 ticks, and one last slot for all that lies beyond.
 *
 * <p>A timer goes to the lowest level at which its expiry shares all higher bits with the current
 * tick. When the current tick reaches the start of a higher slot, that slot is spread downwards. A
 * bitmap of the occupied slots lets the wheel jump over empty time.
 *
 * <p>It has no thread and no clock, and its caller holds its lock. Timers of one tick come out in
 * the order in which they went in.
 */
final class TimerWheel extends SpinLock {
  static final long NEVER = Long.MAX_VALUE;

  private static final int NEAR_BITS = 8;
  private static final int NEAR_SLOTS = 1 << NEAR_BITS;
  private static final int LEVEL_BITS = 6;
  private static final int LEVEL_SLOTS = 1 << LEVEL_BITS;
  private static final int LEVELS = 4;
  private static final int RANGE_BITS = NEAR_BITS + LEVELS * LEVEL_BITS;
  private static final int BEYOND = NEAR_SLOTS + LEVELS * LEVEL_SLOTS;

  /** The oldest timer of each slot's ring. */
  private final @Nullable Timer[] slots = new Timer[BEYOND + 1];

  private final long[] occupied = new long[BEYOND / Long.SIZE + 1];
  private long tick;
  private int size;

  TimerWheel(long tick) {
    this.tick = tick;
  }

  int size() {
    return size;
  }

  /** Adds a timer that is in no wheel. One whose tick has passed is due at once. */
  void add(Timer timer, long expiryTick) {
    timer.expiryTick = Math.max(expiryTick, tick);
    link(timer);
    size++;
  }

  /** Removes a timer, if it is still here. */
  void remove(Timer timer) {
    if (timer.slot != Timer.IN_NO_SLOT) {
      unlink(timer);
      size--;
    }
  }

  /** Removes the next timer that is due by that tick. With none, the wheel moves to that tick. */
  @Nullable Timer poll(long nowTick) {
    for (int slot = firstOccupied(); slot >= 0; slot = firstOccupied()) {
      long start = startOf(slot);
      if (start > nowTick) {
        break;
      }
      tick = start;
      Timer first = slots[slot];
      if (slot < NEAR_SLOTS && first != null) {
        remove(first);
        return first;
      }
      spread(slot);
    }
    tick = Math.max(tick, nowTick);
    return null;
  }

  /** Removes some timer, due or not. */
  @Nullable Timer pollAny() {
    int slot = firstOccupied();
    Timer first = slot < 0 ? null : slots[slot];
    if (first != null) {
      remove(first);
    }
    return first;
  }

  /** The first tick at which {@link #poll} has work to do, or {@link #NEVER}. */
  long nextTick() {
    int slot = firstOccupied();
    return slot < 0 ? NEVER : startOf(slot);
  }

  /** No slot behind the current tick is occupied, so the lowest is also the earliest. */
  private int firstOccupied() {
    for (int word = 0; word < occupied.length; word++) {
      if (occupied[word] != 0) {
        return word * Long.SIZE + Long.numberOfTrailingZeros(occupied[word]);
      }
    }
    return -1;
  }

  private int slotOf(long expiryTick) {
    int differingBits = Long.SIZE - Long.numberOfLeadingZeros(expiryTick ^ tick);
    if (differingBits <= NEAR_BITS) {
      return (int) (expiryTick & (NEAR_SLOTS - 1));
    }
    if (differingBits > RANGE_BITS) {
      return BEYOND;
    }
    int level = (differingBits - NEAR_BITS - 1) / LEVEL_BITS;
    long index = (expiryTick >>> (NEAR_BITS + level * LEVEL_BITS)) & (LEVEL_SLOTS - 1);
    return NEAR_SLOTS + level * LEVEL_SLOTS + (int) index;
  }

  private long startOf(int slot) {
    if (slot < NEAR_SLOTS) {
      return (tick & -NEAR_SLOTS) | slot;
    }
    if (slot == BEYOND) {
      return ((tick >>> RANGE_BITS) + 1) << RANGE_BITS;
    }
    int shift = NEAR_BITS + (slot - NEAR_SLOTS) / LEVEL_SLOTS * LEVEL_BITS;
    long index = ((long) slot - NEAR_SLOTS) % LEVEL_SLOTS;
    return (tick & (-1L << (shift + LEVEL_BITS))) | (index << shift);
  }

  private void spread(int slot) {
    Timer first = slots[slot];
    vacate(slot);
    for (Timer timer = first; timer != null; ) {
      Timer next = timer.next;
      link(timer);
      timer = next == first ? null : next;
    }
  }

  @SuppressWarnings("NullAway") // A timer in a ring has both neighbours.
  private void link(Timer timer) {
    int slot = slotOf(timer.expiryTick);
    timer.slot = (short) slot;
    Timer first = slots[slot];
    if (first == null) {
      slots[slot] = timer;
      occupied[slot / Long.SIZE] |= 1L << slot;
      timer.next = timer;
      timer.previous = timer;
    } else {
      timer.next = first;
      timer.previous = first.previous;
      first.previous.next = timer;
      first.previous = timer;
    }
  }

  @SuppressWarnings("NullAway") // A timer in a ring has both neighbours.
  private void unlink(Timer timer) {
    if (timer.next == timer) {
      vacate(timer.slot);
    } else {
      timer.previous.next = timer.next;
      timer.next.previous = timer.previous;
      if (slots[timer.slot] == timer) {
        slots[timer.slot] = timer.next;
      }
    }
    timer.next = null;
    timer.previous = null;
    timer.slot = Timer.IN_NO_SLOT;
  }

  private void vacate(int slot) {
    slots[slot] = null;
    occupied[slot / Long.SIZE] &= ~(1L << slot);
  }
}
